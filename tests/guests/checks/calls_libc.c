/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For a JIT to compile: calls into the C library, calls back from it, and a longjmp across both. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf escape;

static int compare(const void *left, const void *right)
{
    if (*(const int *)left < 0)
        longjmp(escape, 1);
    return *(const int *)left - *(const int *)right;
}

int main(void)
{
    static int good[] = {3, 1, 2}, bad[] = {-1, -1};
    if (!setjmp(escape))
        qsort(bad, 2, sizeof *bad, compare);
    qsort(good, 3, sizeof *good, compare);
    printf("%d %d %d %s %d %d %f\n", good[0], good[1], good[2], "on the stack:", 4, 5, 6.0);
    return 0;
}
