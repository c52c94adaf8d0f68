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
