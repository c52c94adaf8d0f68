/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Goes as far towards one of the stated limits as its second argument says. */
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <valgrind/jitreg.h>

#include "scenario.h"

static long wanted(void)
{
    return strtol(arguments[2], NULL, 10);
}

FUNCTION void entries(void)
{
    long accepted = 0;
    for (long i = 0, count = wanted(); i < count; i++)
        accepted += VALGRIND_JIT_REGISTER_MAP("f", (1L << 44) + i, (1L << 44) + i + 1);
    printf("%ld\n", accepted);
}

FUNCTION void descend(long n)
{
    if (n > 1)
        descend(n - 1);
    WORK();
}

FUNCTION void after(void)
{
    WORK();
}

FUNCTION void depth(void)
{
    descend(wanted());
    after();
    WORK();
}

static ucontext_t home;
static ucontext_t *fibre_contexts;

FUNCTION void fibre(int self)
{
    swapcontext(&fibre_contexts[self], &home);
    WORK();
}

/* Suspends them all, and then lets each finish. */
FUNCTION void fibres(void)
{
    const size_t size = 8192;
    const int count = (int)wanted();
    char *stacks = malloc(size * (size_t)count);
    fibre_contexts = calloc((size_t)count, sizeof home);
    for (volatile int i = 0; i < 2 * count; i = i + 1) {
        ucontext_t *context = &fibre_contexts[i % count];
        if (i < count) {
            getcontext(context);
            context->uc_stack = (stack_t){.ss_sp = stacks + size * (size_t)i, .ss_size = size};
            context->uc_link = &home;
            makecontext(context, (void (*)(void))fibre, 1, i);
        }
        swapcontext(&home, context);
    }
    free(stacks);
}

MAIN(SCENARIO(entries), SCENARIO(depth), SCENARIO(fibres))
