/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Does seeded random things to the memory at an address, and prints what Memcheck made of each.
 * Nothing that it prints depends on the address.
 *
 * Usage: shadow_memory ADDRESS SEED STEPS */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <valgrind/memcheck.h>

#define KB ((size_t)1 << 10)
#define MB (KB << 10)
#define GB (MB << 10)
#define PAGE (4 * KB)
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Memcheck records a range of this size as a whole. */
#define HUGE_SIZE (66 * MB)

/* Accesses gather round these borders between Memcheck's chunks of 64 KB. The last is in a second
 * mapping, and competes with the first for an entry in Memcheck's cache of chunks. */
static const size_t borders[] = {128 * KB, 192 * KB, 33 * MB, HUGE_SIZE - 256 * KB, GB + 128 * KB};

static char *base;
static uint64_t state;

static size_t below(size_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 33) % limit;
}

static char *somewhere(size_t alignment)
{
    size_t reach = below(8) ? 128 : 64 * KB;
    size_t offset = borders[below(COUNT(borders))] - reach;
    offset += below(2 * reach);
    return base + (offset & -alignment);
}

static void map(char *start, size_t size, int protection)
{
    if (mmap(start, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != start) {
        perror("mmap");
        exit(1);
    }
}

static void print_validity(const char *start, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        unsigned char bits = 0;
        if (VALGRIND_GET_VBITS(start + i, &bits, 1) == 1)
            printf(" %02x", bits);
        else
            printf(" --");
    }
}

#define COPY(bytes, element)                                                                       \
    case bytes: {                                                                                  \
        typedef __typeof__(element) __attribute__((aligned(1), may_alias)) Unit;                   \
        *(volatile Unit *)to = *(const volatile Unit *)from;                                       \
        break;                                                                                     \
    }

static void copy_at_once(void *to, const void *from, size_t size)
{
    typedef char __attribute__((vector_size(16))) Vector16;
    typedef char __attribute__((vector_size(32))) Vector32;
    switch (size) {
        COPY(1, uint8_t)
        COPY(2, uint16_t)
        COPY(4, uint32_t)
        COPY(8, uint64_t)
        COPY(16, Vector16)
        COPY(32, Vector32)
    default:
        abort();
    }
}

static void load(void)
{
    char value[32];
    size_t size = (size_t)1 << below(6);
    copy_at_once(value, somewhere(below(3) ? size : 1), size);
    printf("load%zu", size);
    print_validity(value, size);
}

static void store(void)
{
    char value[32] = {0};
    unsigned char bits[32];
    size_t size = (size_t)1 << below(6), kind = below(4);
    for (size_t i = 0; i < size; i++)
        bits[i] = kind == 0 ? below(256) : kind == 1 ? 0xff : 0;
    (void)VALGRIND_MAKE_MEM_UNDEFINED(value, size);
    (void)VALGRIND_SET_VBITS(value, bits, size);
    char *to = somewhere(below(3) ? size : 1);
    copy_at_once(to, value, size);
    printf("store%zu", size);
    print_validity(to - 2, size + 4);
}

static void mark(char *start, size_t size, size_t how)
{
    char *first_page = start - (uintptr_t)start % PAGE;
    printf("mark%zu", how);
    if (how == 0)
        (void)VALGRIND_MAKE_MEM_NOACCESS(start, size);
    else if (how == 1)
        (void)VALGRIND_MAKE_MEM_UNDEFINED(start, size);
    else if (how == 2)
        mprotect(first_page, size, PROT_READ | PROT_WRITE);
    else
        (void)VALGRIND_MAKE_MEM_DEFINED(start, size);
}

static void mark_some(void)
{
    char *start = somewhere(1);
    size_t size = below(below(16) ? 48 : 128 * KB);
    mark(start, size, below(4));
}

/* With --track-origins=yes, the answer in the log says where an undefined byte came from. */
static void ask_origin(void)
{
    char command[64];
    snprintf(command, sizeof command, "check_memory defined %p 4", (void *)somewhere(1));
    (void)VALGRIND_MONITOR_COMMAND(command);
    printf("origin");
}

static void recurse(int depth)
{
    char locals[24];
    locals[depth] = 1;
    if (depth > 0)
        recurse(depth - 1);
    print_validity(locals - 200, 240);
}

static void run_on_a_stack(void)
{
    static ucontext_t caller, callee;
    char *top = somewhere(16) + 256, *bottom = top - 32 * KB;
    (void)VALGRIND_MAKE_MEM_UNDEFINED(bottom, top - bottom);
    unsigned id = VALGRIND_STACK_REGISTER(bottom, top);
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = bottom, .ss_size = top - bottom};
    callee.uc_link = &caller;
    makecontext(&callee, (void (*)(void))recurse, 1, 4);
    printf("stack");
    swapcontext(&caller, &callee);
    VALGRIND_STACK_DEREGISTER(id);
    print_validity(top - 512, 512);
}

/* The block is reachable for as long as this pointer stays whole and defined. */
static void keep_a_block(void)
{
    char *block = malloc(1 + below(1000)), *pointer = block + (below(4) == 0);
    copy_at_once(somewhere(8) + PAGE * below(8), &pointer, sizeof pointer);
    printf("block");
}

static void count_leaks(void)
{
    unsigned long lost = 0, dubious = 0, reachable = 0, suppressed = 0;
    VALGRIND_DO_QUICK_LEAK_CHECK;
    VALGRIND_COUNT_LEAKS(lost, dubious, reachable, suppressed);
    printf("leaks %lu %lu %lu %lu\n", lost, dubious, reachable, suppressed);
}

static void take_steps(unsigned long steps)
{
    static void (*const common[])(void) = {load, load, load, store, store, store, mark_some};
    static void (*const rare[])(void) = {ask_origin, ask_origin, keep_a_block, keep_a_block,
                                         run_on_a_stack};
    while (steps--) {
        unsigned before = VALGRIND_COUNT_ERRORS;
        (below(16) ? common[below(COUNT(common))] : rare[below(COUNT(rare))])();
        printf(", errors %u\n", VALGRIND_COUNT_ERRORS - before);
    }
}

int main(int argc, char **argv)
{
    static const size_t huge_marks[] = {1, 0, 2, 3};
    if (argc != 4)
        return 2;
    base = (char *)strtoul(argv[1], NULL, 0);
    state = strtoul(argv[2], NULL, 0);
    unsigned long steps = strtoul(argv[3], NULL, 0) / (COUNT(huge_marks) + 1);

    map(base, HUGE_SIZE, PROT_READ | PROT_WRITE);
    map(base + GB, MB, PROT_NONE);
    mprotect(base + GB, MB, PROT_READ | PROT_WRITE);
    take_steps(steps);
    count_leaks();
    for (size_t i = 0; i < COUNT(huge_marks); i++) {
        size_t start = borders[0] - below(64);
        mark(base + start, borders[3] - start + below(64), huge_marks[i]);
        putchar('\n');
        take_steps(steps);
    }
    count_leaks();
    return 0;
}
