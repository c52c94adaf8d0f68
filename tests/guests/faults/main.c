/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Usage: faults FIRST_SEED COUNT [verbose]
 *
 * Generates and runs a program for each seed, and prints the number of its signals and a digest of
 * them, its registers and its memory. The right result is the same text as a native run's. */
#define _GNU_SOURCE
#include "program.h"

#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

Program program;

static uint64_t random_state, digest;
static unsigned signals;
static bool verbose, mended[PAGES];

/* Unlike Linux on arm64, qemu misses a write through a second mapping, and has a code of its own
 * for an undefined instruction. FAULTS_QEMU says whether it runs us "alone" or with "valgrind". */
static const char *qemu = "";

uint64_t random_word(void)
{
    uint64_t z = random_state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

unsigned below(unsigned limit)
{
    return (unsigned)(random_word() % limit);
}

bool one_in(unsigned count)
{
    return below(count) == 0;
}

uint64_t random_value(void)
{
    uint64_t small = (uint64_t)below(3) - 1;
    if (one_in(3))
        return small;
    return one_in(3) ? (~0ULL << ((8U << below(4)) - 1)) + small : random_word();
}

static uint8_t *page(unsigned index)
{
    return (uint8_t *)DATA + (size_t)index * PAGE;
}

/* Only this much at each end of a page is used. */
enum {
    EDGE = 256
};

uintptr_t good_address(unsigned size, unsigned alignment)
{
    unsigned offset = below(EDGE - size);
    offset += one_in(2) ? PAGE - EDGE : 0;
    return (uintptr_t)page(2 * below(PAGES / 2 + 1)) + (offset & -alignment);
}

uintptr_t any_address(unsigned size, unsigned alignment)
{
    if (!one_in(3))
        return good_address(size, alignment);
    if (one_in(8))
        return below(64) & -alignment;
    uintptr_t edge = (uintptr_t)page(1 + below(PAGES - 1));
    return (edge - size - 8 + below(size + 16)) & -(uintptr_t)alignment;
}

uintptr_t wild_target(void)
{
    uintptr_t target = any_address(4, 4);
    return (target - DATA) / PAGE == PAST_END ? target - PAGE : target;
}

uintptr_t literal(uint64_t value)
{
    uint64_t *place = (uint64_t *)LITERALS + program.literals++;
    *place = value;
    return (uintptr_t)place;
}

void observe(const char *what, int index, uint64_t value)
{
    digest = (digest ^ value) * 0x100000001b3;
    digest ^= digest >> 29;
    if (verbose)
        printf("%s %d: %llx\n", what, index, (unsigned long long)value);
}

void observe_bytes(const char *what, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i += 8) {
        uint64_t word = 0;
        memcpy(&word, (const uint8_t *)bytes + i, 8);
        observe(what, (int)i, word);
    }
}

static void observe_memory(void)
{
    for (unsigned i = 0; i < PAGES; i++) {
        if (i % 2 == 0 || mended[i]) {
            observe_bytes("start of a page", page(i), EDGE);
            observe_bytes("end of a page", page(i + 1) - EDGE, EDGE);
        }
    }
}

static void protect(unsigned index, int protection)
{
    if (mprotect(page(index), PAGE, protection) != 0)
        err(1, "mprotect");
}

static void protect_flipped(int protection)
{
    if (mprotect((void *)FLIPPED_CODE, PAGE, PROT_READ | protection) != 0)
        err(1, "mprotect");
}

static void on_trap(int number, siginfo_t *info, void *context)
{
    if (++signals > 1000)
        errx(1, "the program traps for ever");
    observe("SIGNAL", (int)signals, (uint64_t)number);
    bool is_qemus = strcmp(qemu, "alone") == 0 && number == SIGILL && info->si_code == ILL_ILLOPN;
    observe("code", 0, (uint64_t)(is_qemus ? ILL_ILLOPC : info->si_code));
    observe("address", 0, (uintptr_t)info->si_addr);
    observe("pc", 0, context_pc(context));
    observe_context(context);
    observe_memory();

    uintptr_t index = ((uintptr_t)info->si_addr - DATA) / PAGE;
    bool is_data = context_pc(context) - program.runs_at < PAGE;
    if (is_data && (index == NO_ACCESS || index == READ_ONLY) && one_in(6)) {
        protect(index, PROT_READ | PROT_WRITE);
        mended[index] = true;
    } else if (is_data && number == SIGSEGV && (uintptr_t)info->si_addr - FLIPPED_CODE < PAGE &&
               one_in(3)) {
        protect_flipped(PROT_WRITE | PROT_EXEC);
    } else {
        skip_and_edit(number, context);
    }
}

static void map(uintptr_t address, size_t size, int protection, int file, off_t offset)
{
    int flags = MAP_FIXED | (file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED);
    if (mmap((void *)address, size, protection, flags, file, offset) == MAP_FAILED)
        err(1, "mmap");
}

static void set_up(void)
{
    int file = memfd_create("code", 0);
    if (ftruncate(file, PAGE) != 0)
        err(1, "ftruncate");
    map(PRIVATE_CODE, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, -1, 0);
    map(FLIPPED_CODE, PAGE, PROT_READ, -1, 0);
    map(SHARED_CODE, PAGE, PROT_READ | PROT_EXEC, file, 0);
    map(SECOND_VIEW, PAGE, PROT_READ | PROT_WRITE, file, 0);
    map(STATE, PAGE, PROT_READ | PROT_WRITE, -1, 0);
    map(DATA - PAGE, (size_t)(PAGES + 2) * PAGE, PROT_READ | PROT_WRITE, -1, 0);
    map((uintptr_t)page(PAST_END), PAGE, PROT_READ | PROT_WRITE, file, PAGE);
    munmap(page(UNMAPPED), PAGE);
    mended[NO_ACCESS] = mended[READ_ONLY] = true;

    static char stack[1 << 18];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    static const int traps[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    for (size_t i = 0; i < sizeof traps / sizeof *traps; i++)
        sigaction(traps[i], &action, NULL);
}

static void fill(void *bytes, size_t size)
{
    for (size_t i = 0; i < size / 8; i++)
        ((uint64_t *)bytes)[i] = random_value();
}

static void reset_memory(void)
{
    for (unsigned i = 0; i < PAGES; i++) {
        if (i % 2 == 0) {
            fill(page(i), EDGE);
            fill(page(i + 1) - EDGE, EDGE);
        } else if (mended[i]) {
            memset(page(i), 0, PAGE);
            protect(i, i == READ_ONLY ? PROT_READ : PROT_NONE);
            mended[i] = false;
        }
    }
    fill((void *)STATE, LITERALS - STATE);
}

/* Writes the program, which undoes what it may have done to itself. */
static void install(void)
{
    bool is_flipped = program.runs_at == FLIPPED_CODE;
    if (is_flipped && one_in(3))
        map(FLIPPED_CODE, PAGE, PROT_READ, -1, 0);
    if (is_flipped)
        protect_flipped(one_in(8) ? PROT_WRITE | PROT_EXEC : PROT_WRITE);
    memcpy((void *)program.written_at, program.bytes, program.size);
    if (is_flipped)
        protect_flipped(PROT_EXEC);
    __builtin___clear_cache((char *)program.runs_at, (char *)program.runs_at + program.size);
}

static void run(unsigned long seed)
{
    random_state = seed * 0xd1342543de82ef95;
    digest = signals = 0;
    reset_memory();
    static const uintptr_t homes[] = {PRIVATE_CODE, SHARED_CODE, FLIPPED_CODE};
    uintptr_t home = homes[below(*qemu ? 1 : 3)];
    program = (Program){.runs_at = home, .written_at = home == SHARED_CODE ? SECOND_VIEW : home};
    generate();
    install();
    for (size_t i = 0; verbose && i < program.size; i++)
        printf("%02x%s", program.bytes[i], i + 1 < program.size ? "" : "\n");

    for (unsigned times = 1 + below(2); times > 0; times--) {
        ((void (*)(void))program.runs_at)();
        observe_bytes("state", (void *)STATE, PAGE / 4);
        observe_bytes("code", (void *)program.runs_at, program.size & -8UL);
        observe_memory();
        if (home == FLIPPED_CODE && one_in(2))
            install();
    }
    printf("%lu %u %016llx\n", seed, signals, (unsigned long long)digest);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(2, "usage: faults FIRST_SEED COUNT [verbose]");
    unsigned long first = strtoul(argv[1], NULL, 10);
    unsigned long count = strtoul(argv[2], NULL, 10);
    verbose = argc > 3;
    const char *setting = getenv("FAULTS_QEMU");
    qemu = setting ? setting : "";
    set_up();
    for (unsigned long i = 0; i < count; i++)
        run(first + i);
    return 0;
}
