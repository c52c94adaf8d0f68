/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A library that leaks from a function named by -DNAME. */
#include <stdlib.h>

#ifndef NAME
#define NAME inner
#endif

static void *volatile block;

static void NAME(void)
{
    block = malloc(24);
    block = NULL;
}

void leak(void)
{
    NAME();
}
