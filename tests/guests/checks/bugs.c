/* SPDX-License-Identifier: GPL-2.0-or-later */
/* bugs SCENARIO...: a JIT's mistakes, and correct code that looks like them. */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>

#include "code.h"

#define WILD ((void *)0x10)

static char *code;
static sigjmp_buf escape;

static long enter(void *function, void *argument)
{
    return ((Code *)function)(argument);
}

static void nothing(void)
{
}

static void retire(void)
{
    VALGRIND_JIT_UNREGISTER_MAP(NULL, code);
}

/* ---- Retired code ---- */

static void unregistered(void)
{
    code = PUT(new_memory(), "old<&>", calls);
    enter(code, nothing);
    retire();
    for (int i = 0; i < 3; i++)
        enter(code, nothing);
}

static void sealed(void)
{
    code = MAKE(one);
    mprotect(code, ROOM, PROT_READ | PROT_EXEC);
    enter(code, NULL);
    mprotect(code, ROOM, PROT_READ | PROT_WRITE);
    retire();
    mprotect(code, ROOM, PROT_READ | PROT_EXEC);
    enter(code, NULL);
}

static void moved(void)
{
    code = MAKE(one);
    VALGRIND_JIT_MOVE_MAP(code, PUT(code + 256, NULL, one));
    enter(code + 256, NULL);
    enter(MAKE(calls), code);
}

static void on_stack(void)
{
    enter(code = MAKE(calls), retire);
}

static void retire_and_reuse(void)
{
    retire();
    put(code, "newer", slides, slides + EITHER(1, 4));
}

static void partly_reused(void)
{
    enter(code = MAKE(calls), retire_and_reuse);
}

static void not_stale(void)
{
    enter(PUT(new_memory(), NULL, one), NULL); /* never named */
    enter(code = MAKE(calls), nothing);
    retire();
    enter(PUT(code, NULL, calls_too), nothing); /* new code, which ends as the old did */
    enter(PUT(code, "again", calls), nothing);
    retire();
    enter(PUT(code, "again", calls), nothing);
    enter(PUT(code, "over", one), NULL); /* covered */
    retire();
    if (mmap(code, ROOM, PROT_READ | PROT_WRITE | PROT_EXEC,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != code)
        abort();
    enter(PUT(code, NULL, one), NULL); /* the same bytes in new memory */
    VALGRIND_JIT_REGISTER_LATE_MAP("late", code, code + SIZE(one));
    PUT(code, NULL, two);
    retire(); /* as late as the name came */
    enter(code, NULL);
    VALGRIND_JIT_REGISTER_LATE_MAP("late twin", code, code + SIZE(two));
    PUT(code, NULL, two); /* compiled again, to the same bytes */
    retire();
    enter(code, NULL);
}

/* ---- The calling convention ---- */

static void clobbered(void)
{
    code = MAKE(clobbers);
    for (int i = 0; i < 3; i++)
        shielded(NULL, code);
}

static void clobbered_other(void)
{
    shielded(NULL, MAKE(clobbers_other));
}

static void clobbered_after_tail_calls(void)
{
    shielded(MAKE(clobbers), tail_calls);
    shielded(PUT(new_memory(), "gen_second", clobbers), MAKE(jumps));
}

static void shifted(void)
{
    shielded(NULL, MAKE(shifts));
}

static void misaligned(void)
{
    enter(MAKE(misaligns), nothing);
}

static void misaligned_through_stub(void)
{
    code = MAKE(misaligns_to_next);
    PUT(code + SIZE(misaligns_to_next), NULL, jumps);
    enter(code, nothing);
}

static void leap(void)
{
    siglongjmp(escape, 1);
}

static void descend(void)
{
    static __thread int depth;
    if (++depth < 2000)
        enter(code, descend);
    sched_yield();
}

static void *descend_in_thread(void *unused)
{
    descend();
    return unused;
}

static ucontext_t fibres[2];
static int current;

static void switch_fibres(void)
{
    current = !current;
    swapcontext(&fibres[!current], &fibres[current]);
}

static void fibre(void)
{
    for (;;)
        enter(code, switch_fibres);
}

static void conforming(void)
{
    code = MAKE(preserves);
    for (volatile int i = 0; i < 3; i++) {
        if (!sigsetjmp(escape, 0))
            enter(code, leap);
        enter(code, nothing);
    }
    enter(MAKE(jumps), nothing);
    enter(MAKE(misaligns), MAKE(one)); /* its own convention */

    pthread_t thread;
    pthread_create(&thread, NULL, descend_in_thread, NULL);
    descend();
    pthread_join(thread, NULL);

    getcontext(&fibres[1]);
    fibres[1].uc_stack = (stack_t){.ss_sp = new_memory(), .ss_size = ROOM};
    makecontext(&fibres[1], fibre, 0);
    for (int i = 0; i < 3; i++)
        enter(code, switch_fibres);
}

/* ---- Wild jumps ---- */

static void wild_jump(void)
{
    enter(MAKE(hops), WILD);
}

static void wild_call(void)
{
    enter(MAKE(calls), WILD);
}

static void wild_return(void)
{
    enter(MAKE(smashes), WILD);
}

static void wild_data(void)
{
    static long data[2];
    enter(MAKE(jumps), data);
}

static void wild_end(void)
{
    code = new_memory();
    mprotect(code + ROOM / 2, ROOM / 2, PROT_NONE);
    enter(PUT(code + ROOM / 2 - SIZE(slides), "gen_slides", slides), NULL);
}

static void on_fault(int number)
{
    (void)number;
    leap();
}

static void handled(void)
{
    signal(SIGSEGV, on_fault);
    if (!sigsetjmp(escape, 1))
        wild_call();
    signal(SIGSEGV, SIG_DFL);
}

static void give_up(int number)
{
    signal(number, SIG_DFL);
}

static void handled_in_vain(void)
{
    signal(SIGSEGV, give_up);
    wild_call();
}

static void wild_in_c(void)
{
    enter(WILD, NULL);
}

static void bad_load(void)
{
    enter(MAKE(loads), WILD);
}

static void bad_free(void)
{
    void (*volatile release)(void *) = free;
    release(new_memory());
}

#define SCENARIO(name)                                                                             \
    {                                                                                              \
#name, name                                                                                \
    }

static const struct {
    const char *name;
    void (*run)(void);
} scenarios[] = {
    SCENARIO(unregistered), SCENARIO(sealed),          SCENARIO(moved),
    SCENARIO(on_stack),     SCENARIO(partly_reused),   SCENARIO(not_stale),
    SCENARIO(clobbered),    SCENARIO(clobbered_other), SCENARIO(clobbered_after_tail_calls),
    SCENARIO(shifted),      SCENARIO(misaligned),      SCENARIO(misaligned_through_stub),
    SCENARIO(conforming),   SCENARIO(wild_jump),       SCENARIO(wild_call),
    SCENARIO(wild_return),  SCENARIO(wild_data),       SCENARIO(wild_end),
    SCENARIO(handled),      SCENARIO(handled_in_vain), SCENARIO(wild_in_c),
    SCENARIO(bad_load),     SCENARIO(bad_free),
};

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        size_t k = 0;
        while (strcmp(scenarios[k].name, argv[i]) != 0) {
            if (++k == sizeof scenarios / sizeof *scenarios)
                return 2;
        }
        scenarios[k].run();
    }
    puts("done");
    return 0;
}
