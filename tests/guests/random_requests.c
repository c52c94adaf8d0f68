/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sends seeded random client requests, sound and unsound, from several threads, while each also
 * runs, rewrites and unmaps generated code. Prints what that code computed.
 *
 * Usage: random_requests SEED STEPS */
#include <pthread.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <valgrind/jitreg.h>

#include "stub.h"

enum {
    THREADS = 4,
    AREA = 1 << 16,
    SLOTS = 16,
    SLOT = 32,
};

static char *areas; /* one for each thread, and then one that cannot be read */
static long steps;
static __thread uint64_t seed;
static __thread uint64_t calls;
static __thread char *own;
static __thread int depth;
static __thread unsigned char bytes[5000];

static uint64_t below(uint64_t bound)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (seed >> 33) % bound;
}

static uintptr_t address(void)
{
    const uintptr_t odd[] = {0,
                             1,
                             UINTPTR_MAX,
                             UINTPTR_MAX - 4095,
                             (uintptr_t)1 << 63,
                             (uintptr_t)below,
                             (uintptr_t)&seed,
                             0x58000000};
    if (!below(8))
        return odd[below(sizeof odd / sizeof *odd)];
    return (uintptr_t)areas + below(THREADS) * AREA + below(SLOTS) * SLOT +
           (below(4) ? 0 : below(SLOT));
}

static uintptr_t text(void)
{
    static const char *const texts[] = {
        "a", "b", "main", "_ZN1a1bEv", "_vgr00000ZU_VG_Z_x_y", "%s%n\n\x1b", "\xff\xc3", ""};
    char *edge = areas + (size_t)THREADS * AREA;
    switch (below(8)) {
    case 0:
        return address();
    case 1:
        return (uintptr_t)edge - below(3);
    case 2:
        for (size_t i = 0, size = below(sizeof bytes); i < sizeof bytes; i++)
            bytes[i] = i < size ? (unsigned char)(i % 8 < 4 && size % 2 ? below(40) * !(i % 4)
                                                                        : 1 + below(255))
                                : 0;
        return (uintptr_t)bytes;
    default:
        return (uintptr_t)texts[below(sizeof texts / sizeof *texts)];
    }
}

static void request(void)
{
    uintptr_t start = address();
    uintptr_t end = below(4) ? start + below(3) * SLOT : address();
    uintptr_t name = text();
    uint64_t number = below(2) ? below(200) : address();
    switch (below(16)) {
    case 0:
        VALGRIND_JIT_UNREGISTER_MAP(name, start);
        break;
    case 1:
        VALGRIND_JIT_MOVE_MAP(start, end);
        break;
    case 2:
        VALGRIND_JIT_REGISTER_LINE(start, end, name, number);
        break;
    case 3:
        VALGRIND_JIT_REGISTER_UNWIND(name, number);
        break;
    case 4:
        (void)(number % 3 ? JITREG_START() : JITREG_STOP());
        break;
    case 5:
        JITREG_MARK(name);
        break;
    case 6:
        JITREG_ENTER(name);
        break;
    case 7:
        JITREG_LEAVE();
        break;
    case 8:
        (void)(below(100) || JITREG_SNAPSHOT(name));
        break;
    case 9:
        (void)(below(20) || JITREG_BACKTRACE() || VALGRIND_PRINTF_BACKTRACE("stack\n"));
        break;
    case 10:
    case 11:
        VALGRIND_JIT_REGISTER_INLINE(start, end, name, text(), number);
        break;
    default:
        VALGRIND_JIT_REGISTER_MAP(name, start, end);
    }
}

static void act(void)
{
    calls++;
    depth++;
    for (uint64_t count = below(4); count--;) {
        request();
        if (depth < 6 && !below(3))
            STUB_CALL(own + below(SLOTS) * SLOT, act);
    }
    /* Valgrind keeps the stack of each block. */
    char *volatile block = malloc(8);
    if (below(50))
        free(block);
    depth--; // NOLINT(clang-analyzer-unix.Malloc)
}

static void *work(void *first_seed)
{
    seed = (uintptr_t)first_seed;
    own = areas + seed % THREADS * AREA;
    for (long step = 0; step < steps; step++) {
        if (step % 100 == 0) {
            own = mmap(own, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
            for (size_t slot = 0; slot < SLOTS; slot++)
                stub_emit(own + slot * SLOT);
        }
        STUB_CALL(own + below(SLOTS) * SLOT, act);
        if (!below(10))
            sched_yield();
    }
    return (void *)calls;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    steps = strtol(argv[2], NULL, 10);
    areas = mmap(NULL, (size_t)(THREADS + 1) * AREA, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(areas, 'x', (size_t)THREADS * AREA);
    mprotect(areas + (size_t)THREADS * AREA, AREA, PROT_NONE);
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, (void *)(strtol(argv[1], NULL, 10) * THREADS + i));
    for (long i = 0; i < THREADS; i++) {
        void *result;
        pthread_join(threads[i], &result);
        printf("%lu\n", (unsigned long)result);
    }
    return 0;
}
