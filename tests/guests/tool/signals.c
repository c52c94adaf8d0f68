/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Signal handlers: nested, on stacks above and below, left by a jump, and after a fault. */
#define _GNU_SOURCE
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>

#include "../scenario.h"

enum {
    STACK_SIZE = 1 << 18
};

static sigjmp_buf landing;
static int flags;
static int jumps;

FUNCTION void leaf(void)
{
    WORK();
}

FUNCTION void inner_handler(int signal)
{
    leaf();
    if (jumps)
        siglongjmp(landing, signal);
    WORK();
}

FUNCTION void outer_handler(int signal)
{
    raise(SIGUSR2);
    leaf();
    effect = signal;
}

FUNCTION void interrupted(void)
{
    raise(SIGUSR1);
    leaf();
    WORK();
}

INLINED void handle(int signal, void (*handler)(int))
{
    sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

FUNCTION void *body(void *alternate)
{
    if (alternate) {
        sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = STACK_SIZE}, NULL);
        flags = SA_ONSTACK;
    }
    jumps = arguments[2] != NULL;
    handle(SIGUSR1, outer_handler);
    handle(SIGUSR2, inner_handler);
    for (volatile int i = 0; i < 2; i = i + 1) {
        if (!sigsetjmp(landing, 1))
            interrupted();
        leaf();
    }
    return NULL;
}

/* Runs the body on one half of a mapping, with the other half for signals. */
INLINED void run_between(size_t own, size_t alternate)
{
    char *memory = mmap(NULL, (size_t)2 * STACK_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, memory + own, STACK_SIZE);
    pthread_create(&thread, &attributes, body, memory + alternate);
    pthread_join(thread, NULL);
}

FUNCTION void same_stack(void)
{
    body(NULL);
}

FUNCTION void stack_above(void)
{
    run_between(0, STACK_SIZE);
}

FUNCTION void stack_below(void)
{
    run_between(STACK_SIZE, 0);
}

FUNCTION void stack_within(void)
{
    char within[STACK_SIZE];
    body(within);
    WORK();
}

static char *page;

FUNCTION void mend(int signal)
{
    mprotect(page, 1, PROT_READ);
    effect = signal;
}

FUNCTION void touch(void)
{
    effect = *(volatile unsigned char *)page;
    leaf();
    WORK();
}

FUNCTION void fault(void)
{
    page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    handle(SIGSEGV, mend);
    touch();
    WORK();
}

static volatile sig_atomic_t ticks;

FUNCTION void tick(int signal)
{
    ticks = ticks + (signal != 0);
}

FUNCTION void busy(void)
{
    leaf();
    WORK();
}

/* Signals that come at any moment. Prints the true counts. */
FUNCTION void timer(void)
{
    long rounds = 0;
    handle(SIGALRM, tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    for (; ticks < 30; rounds++)
        busy();
    signal(SIGALRM, SIG_IGN);
    printf("%ld %d\n", rounds, ticks);
}

MAIN(SCENARIO(same_stack), SCENARIO(stack_above), SCENARIO(stack_below), SCENARIO(stack_within),
     SCENARIO(fault), SCENARIO(timer))
