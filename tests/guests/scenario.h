/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For guests that hold several small scenarios, and run the one that their first argument names. */
#ifndef TESTS_GUESTS_SCENARIO_H
#define TESTS_GUESTS_SCENARIO_H

#include <stdio.h>
#include <string.h>

/* A function that stays one: never inlined, cloned or merged with its like. */
#define FUNCTION __attribute__((noipa)) static
#define INLINED __attribute__((always_inline)) static inline

static volatile long effect;

/* Keeps the call before it from becoming a tail call. */
#define WORK() (effect = effect + 1)

/* Takes a number of instructions that varies, but is the same in each run. Between calls, it keeps
 * their trace from being compressed to almost nothing. */
INLINED void dawdle(void)
{
    static unsigned state;
    state = state * 1664525 + 1013904223;
    for (unsigned rounds = state >> 27; rounds; rounds--)
        __asm__ volatile("");
}

typedef struct {
    const char *name;
    void (*run)(void);
} Scenario;

static char **arguments;

#define SCENARIO(function)                                                                         \
    {                                                                                              \
#function, function                                                                        \
    }

#define MAIN(...)                                                                                  \
    int main(int argc, char **argv)                                                                \
    {                                                                                              \
        static const Scenario all[] = {__VA_ARGS__};                                               \
        arguments = argv;                                                                          \
        for (size_t i = 0; argc > 1 && i < sizeof all / sizeof *all; i++) {                        \
            if (strcmp(argv[1], all[i].name) == 0) {                                               \
                all[i].run();                                                                      \
                return 0;                                                                          \
            }                                                                                      \
        }                                                                                          \
        fputs("no such scenario\n", stderr);                                                       \
        return 99;                                                                                 \
    }

#endif
