/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A loop for lli, with a function to inline. */
#include <stdio.h>

static unsigned mix(unsigned total, unsigned i)
{
    return total * 31 + (i ^ 0x5bd1);
}

__attribute__((noinline)) unsigned sum(unsigned count)
{
    unsigned total = 0;
    for (unsigned i = 0; i < count; i++)
        total = mix(total, i);
    return total;
}

int main(int argc, char **argv)
{
    (void)argv;
    printf("%u\n", sum(30000000U * (unsigned)argc));
    return 0;
}
