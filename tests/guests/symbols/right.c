/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One of two files whose static function starts in a header's code, and has a cold part. */
#include "shared.h"

__attribute__((noipa)) static void helper(int turn)
{
    inlined();
    if (turn == 1) {
        rarely();
        effect = 3;
    }
}

void right(int times)
{
    for (int i = 0; i < times; i++)
        helper(i);
    in_header();
}
