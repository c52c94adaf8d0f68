/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Describes COUNT methods as HotSpot's agent does: many small ranges, each with all its inlined
 * calls. Each method has its own call lines. Prints the requests that were accepted, and the wall
 * and CPU seconds that they took.
 *
 * Usage: inlined_ranges COUNT */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <valgrind/jitreg.h>

enum {
    BASE = 0x20000000,
    RANGES = 100,
    RANGE_SIZE = 12,
    DEEPEST = 5
};

static double seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static long describe(int method)
{
    uintptr_t start = BASE + (uintptr_t)method * RANGES * RANGE_SIZE;
    long accepted = 0;
    VALGRIND_JIT_REGISTER_MAP("Main.method", start, start + (uintptr_t)RANGES * RANGE_SIZE);
    for (int range = 0; range < RANGES; range++, start += RANGE_SIZE) {
        for (int depth = 0; depth <= range % DEEPEST; depth++)
            accepted +=
                VALGRIND_JIT_REGISTER_INLINE(start, start + RANGE_SIZE, "java.util.HashMap.getNode",
                                             "HashMap.java", 1 + method * 10 + range / 10);
    }
    return accepted;
}

int main(int argc, char **argv)
{
    long count = strtol(argv[argc - 1], NULL, 10);
    long accepted = 0;
    double wall = seconds(CLOCK_MONOTONIC);
    double cpu = seconds(CLOCK_PROCESS_CPUTIME_ID);
    for (int method = 0; method < count; method++)
        accepted += describe(method);
    printf("%ld %f %f\n", accepted, seconds(CLOCK_MONOTONIC) - wall,
           seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu);
    return 0;
}
