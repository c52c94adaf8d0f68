/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs FUNCTIONS generated functions, then does one thing ROUNDS times, and prints the CPU
 * microseconds of a round.
 *
 * Usage: cliffs WHAT FUNCTIONS ROUNDS [PLUGIN]
 *
 * data     maps and unmaps 256 KB just below the functions
 * scratch  the same, with the functions' own protection
 * code     the same, and runs a function there
 * patch    rewrites one function, has it discarded, and runs it
 * flip     makes 64 KB of functions writable, changes one, and runs all of them
 * plugin   opens PLUGIN, calls it and closes it */
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <valgrind/valgrind.h>

enum {
    STRIDE = 64,
    BELOW = 256 << 10,
    FLIPPED = 64 << 10,
    RW = PROT_READ | PROT_WRITE,
    RX = PROT_READ | PROT_EXEC,
    RWX = RW | RX
};

static char *functions;
static const char *plugin;

static char *map(char *at, size_t size, int protection)
{
    char *memory = mmap(at, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || (at && memory != at))
        err(1, "mmap");
    return memory;
}

static void write_function(char *at, unsigned value)
{
#ifdef __x86_64__
    unsigned long code = 0xC300000000B8 | (value & 0xFFFF) << 8;
#else
    unsigned long code = 0xD65F03C052800000 | (value & 0xFFFF) << 5;
#endif
    memcpy(at, &code, sizeof code);
    __builtin___clear_cache(at, at + sizeof code);
}

static void call(const void *at, unsigned expected)
{
    if (((unsigned (*)(void))at)() != (expected & 0xFFFF))
        errx(1, "stale code at %p", at);
}

static void data(unsigned round)
{
    (void)round;
    munmap(map(functions - BELOW, BELOW, RW), BELOW);
}

static void scratch(unsigned round)
{
    (void)round;
    munmap(map(functions - BELOW, BELOW, RWX), BELOW);
}

static void code(unsigned round)
{
    char *memory = map(functions - BELOW, BELOW, RWX);
    write_function(memory, round);
    call(memory, round);
    munmap(memory, BELOW);
}

static void patch(unsigned round)
{
    write_function(functions, round);
    VALGRIND_DISCARD_TRANSLATIONS(functions, STRIDE);
    call(functions, round);
}

static void flip(unsigned round)
{
    static char *area;
    if (!area) {
        area = map(NULL, FLIPPED, RW);
        for (unsigned i = 0; i < FLIPPED; i += STRIDE)
            write_function(area + i, i);
    }
    mprotect(area, FLIPPED, RW);
    write_function(area, round);
    mprotect(area, FLIPPED, RX);
    for (unsigned i = 0; i < FLIPPED; i += STRIDE)
        call(area + i, i ? i : round);
}

static void open_plugin(unsigned round)
{
    (void)round;
    void *handle = dlopen(plugin, RTLD_NOW);
    if (!handle)
        errx(1, "%s", dlerror());
    call(dlsym(handle, "plugin"), 42);
    dlclose(handle);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(unsigned round);
    } kinds[] = {{"data", data},   {"scratch", scratch}, {"code", code},
                 {"patch", patch}, {"flip", flip},       {"plugin", open_plugin}};
    void (*run)(unsigned) = NULL;
    for (size_t i = 0; argc > 3 && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(argv[1], kinds[i].name) == 0)
            run = kinds[i].run;
    }
    if (!run)
        errx(2, "usage: cliffs WHAT FUNCTIONS ROUNDS [PLUGIN]");
    size_t count = strtoul(argv[2], NULL, 10);
    unsigned long rounds = strtoul(argv[3], NULL, 10);
    plugin = argv[4];

    /* Far from where Valgrind would put anything, so that the gap stays free. */
    functions = map((char *)0x300000000, (count + 1) * STRIDE, RWX);
    for (size_t i = 0; i < count; i++) {
        write_function(functions + i * STRIDE, (unsigned)i);
        call(functions + i * STRIDE, (unsigned)i);
    }

    run(0);
    clock_t start = clock();
    for (unsigned round = 1; round <= rounds; round++)
        run(round);
    printf("%.3f\n", (double)(clock() - start) * 1e6 / CLOCKS_PER_SEC / (double)rounds);
    return 0;
}
