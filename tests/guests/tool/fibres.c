/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fibres made with makecontext, on stacks in all the places where programs put them. */
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <ucontext.h>

#include "../scenario.h"

enum {
    STACK_SIZE = 16384,
    ROUNDS = 500
};

static ucontext_t home, contexts[2];

FUNCTION void leaf(void)
{
    WORK();
}

FUNCTION void yield(int self)
{
    swapcontext(&contexts[self], &home);
    WORK();
}

FUNCTION void fibre(int self, int rounds)
{
    for (int i = 0; i < rounds; i++) {
        yield(self);
        leaf();
    }
    WORK();
}

FUNCTION void resume(int which)
{
    swapcontext(&home, &contexts[which]);
    WORK();
}

FUNCTION void prepare(int which, char *stack, void (*function)(int, int), int rounds)
{
    getcontext(&contexts[which]);
    contexts[which].uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    contexts[which].uc_link = &home;
    makecontext(&contexts[which], (void (*)(void))function, 2, which, rounds);
}

FUNCTION void schedule(char *first, char *second)
{
    prepare(0, first, fibre, ROUNDS);
    prepare(1, second, fibre, ROUNDS);
    for (int i = 0; i < 2 * (ROUNDS + 1); i++)
        resume(i % 2);
    WORK();
}

static char side_by_side[2][STACK_SIZE];

FUNCTION void adjacent(void)
{
    schedule(side_by_side[0], side_by_side[1]);
}

FUNCTION void in_a_frame(void)
{
    char stacks[2][STACK_SIZE];
    schedule(stacks[0], stacks[1]);
    WORK();
}

/* Fibres come and go in one piece of memory, and every other one is never finished. */
FUNCTION void reused(void)
{
    for (int i = 0; i < ROUNDS; i++) {
        prepare(0, side_by_side[0], fibre, 1);
        resume(0);
        if (i % 2)
            resume(0);
    }
    WORK();
}

FUNCTION void *take_a_turn(void *unused)
{
    resume(0);
    return unused;
}

FUNCTION void migrating(void)
{
    prepare(0, side_by_side[0], fibre, 2);
    for (int i = 0; i < 3; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, take_a_turn, NULL);
        pthread_join(thread, NULL);
    }
}

static jmp_buf outside, inside;

FUNCTION void jump_out(void)
{
    if (!_setjmp(inside))
        _longjmp(outside, 1);
    WORK();
}

FUNCTION void jumping_fibre(int self, int rounds)
{
    for (int i = self; i < rounds; i++) {
        jump_out();
        leaf();
    }
    _longjmp(outside, 1);
}

FUNCTION void jump_in(int is_first)
{
    if (!_setjmp(outside)) {
        if (is_first)
            setcontext(&contexts[0]);
        _longjmp(inside, 1);
    }
    WORK();
}

/* As QEMU's coroutines do. */
FUNCTION void by_longjmp(void)
{
    prepare(0, side_by_side[0], jumping_fibre, ROUNDS);
    for (int i = 0; i <= ROUNDS; i++)
        jump_in(i == 0);
    WORK();
}

MAIN(SCENARIO(adjacent), SCENARIO(in_a_frame), SCENARIO(reused), SCENARIO(migrating),
     SCENARIO(by_longjmp))
