/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What left.c and right.c have in common. */
#ifndef TESTS_GUESTS_SYMBOLS_SHARED_H
#define TESTS_GUESTS_SYMBOLS_SHARED_H

extern volatile int effect;

void left(int times);
void right(int times);
__attribute__((cold)) void rarely(void);

__attribute__((always_inline)) static inline void inlined(void)
{
    effect = 1;
}

__attribute__((noipa, unused)) static void in_header(void)
{
    effect = 2;
}

#endif
