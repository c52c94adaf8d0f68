/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls three functions named helper: its own once, left.c's 3 times and right.c's 5 times. */
#include "shared.h"

volatile int effect;

__attribute__((noipa)) void rarely(void)
{
    effect = 4;
}

__attribute__((noipa)) void helper(void)
{
    effect = 5;
}

int main(void)
{
    helper();
    left(3);
    right(5);
    return 0;
}
