/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The library that the programs in this directory call. It has one bug, which `now` sets off. */
#include <stdlib.h>

static volatile int sink;

__attribute__((noinline)) int read_past(void)
{
    volatile int *volatile cell = malloc(sizeof *cell);
    sink = cell[1]; /* NOLINT: the bug */
    free((void *)cell);
    return 0;
}

int helper(int now)
{
    return now ? read_past() + 1 : 0;
}

int Java_Calls_helper(void *environment, void *class, int now)
{
    (void)environment, (void)class;
    return helper(now) + 1;
}
