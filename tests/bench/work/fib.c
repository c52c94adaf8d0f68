/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Nothing but calls: the worst case for a tracer. */
#include <stdio.h>
#include <stdlib.h>

static long fib(long n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

int main(int argc, char **argv)
{
    printf("%ld\n", fib(argc > 1 ? atol(argv[1]) : 0));
    return 0;
}
