/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Stacks that are switched by hand, copied out and in, or moved, as language runtimes do. amd64. */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

#include "../scenario.h"

#define ASSEMBLY(name, code)                                                                       \
    __asm__(".text\n.type " #name ", @function\n" #name ": " code "\n.size " #name ", . - " #name)
#define SAVE "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15;"
#define RESTORE "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp;"

enum {
    SIZE = 1 << 18,
    ROUNDS = 10,
    DEPTH = 2000
};

static _Alignas(4096) char memory[3][SIZE];

__attribute__((used)) FUNCTION void leaf(void)
{
    WORK();
}

/* ---- Switched by hand ---- */

void call_on(void (*function)(void), char *top);
ASSEMBLY(call_on, "push %rbp; mov %rsp, %rbp; mov %rsi, %rsp; call *%rdi;"
                  "mov %rbp, %rsp; pop %rbp; ret");

/* The same, with the return address pushed by hand. */
void jump_on(void (*function)(void), char *top);
ASSEMBLY(jump_on, "push %rbp; mov %rsp, %rbp; mov %rsi, %rsp; lea 1f(%rip), %rax; push %rax;"
                  "jmp *%rdi; 1: mov %rbp, %rsp; pop %rbp; ret");

static char *other_top;
static jmp_buf way_out;

FUNCTION void handler(int signal)
{
    (void)signal;
    WORK();
}

FUNCTION void inner(void)
{
    leaf();
    if (strcmp(arguments[3], "signal") == 0)
        raise(SIGUSR1);
    if (strcmp(arguments[3], "longjmp") == 0)
        _longjmp(way_out, 1);
    WORK();
}

FUNCTION void outer(void)
{
    if (!_setjmp(way_out))
        (strcmp(arguments[3], "jump") == 0 ? jump_on : call_on)(inner, other_top);
    leaf();
    WORK();
}

FUNCTION void *body(void *unused)
{
    _Alignas(16) char array[SIZE / 4];
    other_top = strcmp(arguments[2], "higher") == 0  ? memory[2] + SIZE
                : strcmp(arguments[2], "lower") == 0 ? memory[0] + SIZE
                                                     : array + sizeof array;
    outer();
    outer();
    other_top = NULL;
    return unused;
}

FUNCTION void by_hand(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    signal(SIGUSR1, handler);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, memory[1], SIZE);
    pthread_create(&thread, &attributes, body, NULL);
    pthread_join(thread, NULL);
}

/* ---- Coroutines, each with its own leaf, and with frames of the same sizes ---- */

typedef struct {
    char *sp;
    char *stop; /* where its part of the stack ends */
    char copy[4096];
} Coroutine;

static Coroutine coroutines[3];
static Coroutine *running = coroutines, *next;
static void (*pass)(Coroutine *to);

FUNCTION void yield(void)
{
    pass(coroutines);
    WORK();
}

#define COROUTINE(name)                                                                            \
    FUNCTION void name##_leaf(void)                                                                \
    {                                                                                              \
        WORK();                                                                                    \
    }                                                                                              \
    FUNCTION void name##_step(int depth)                                                           \
    {                                                                                              \
        depth ? name##_step(depth - 1) : yield();                                                  \
        name##_leaf();                                                                             \
        WORK();                                                                                    \
    }                                                                                              \
    FUNCTION void name(void)                                                                       \
    {                                                                                              \
        for (;;)                                                                                   \
            name##_step(2);                                                                        \
    }

COROUTINE(red)
COROUTINE(blue)

FUNCTION void take_turns(void)
{
    for (int i = 0; i < 2 * ROUNDS; i++) {
        pass(&coroutines[1 + i % 2]);
        leaf();
    }
    WORK();
}

/* ---- On the thread's own stack, as greenlet has them ---- */

__attribute__((used, noipa)) static long copy_out(char *sp)
{
    running->sp = sp;
    memcpy(running->copy, sp, (size_t)(running->stop - sp));
    running = next;
    return next->sp ? next->sp - sp : 1;
}

__attribute__((used, noipa)) static void copy_in(void)
{
    memcpy(running->sp, running->copy, (size_t)(running->stop - running->sp));
}

/* Gives 1 in a coroutine that has yet to start, and 0 in one that is resumed. */
long exchange(void);
ASSEMBLY(exchange, SAVE "push %rax; mov %rsp, %rdi; call copy_out; cmp $1, %rax; je 1f;"
                        "add %rax, %rsp; call copy_in; xor %eax, %eax; 1: pop %rcx;" RESTORE "ret");

FUNCTION long switch_to(Coroutine *to)
{
    next = to;
    long is_new = exchange();
    WORK();
    return is_new;
}

FUNCTION void pass_in_place(Coroutine *to)
{
    if (!to->sp)
        to->stop = __builtin_frame_address(0);
    if (switch_to(to))
        (to == &coroutines[1] ? red : blue)();
    WORK();
}

FUNCTION void in_place(void)
{
    coroutines[0].stop = __builtin_frame_address(0);
    pass = pass_in_place;
    take_turns();
    WORK();
}

/* ---- On one stack apart, which the scheduler fills before each switch ---- */

void swap(char **from, char *to);
ASSEMBLY(swap, SAVE "mov %rsp, (%rdi); mov %rsi, %rsp;" RESTORE "ret");

/* A stack pointer from which `swap` starts the function. */
INLINED char *starting(void (*function)(void), char *top)
{
    memcpy(top - 16, &function, sizeof function);
    return top - 16 - 6 * 8;
}

FUNCTION void pass_apart(Coroutine *to)
{
    char *top = memory[0] + SIZE;
    Coroutine *from = running;
    if (!to->sp)
        to->sp = starting(to == &coroutines[1] ? red : blue, top);
    else if (to != coroutines)
        memcpy(to->sp, to->copy, (size_t)(top - to->sp));
    running = to;
    swap(&from->sp, to->sp);
    if (to != coroutines)
        memcpy(to->copy, to->sp, (size_t)(top - to->sp));
}

FUNCTION void apart(void)
{
    pass = pass_apart;
    take_turns();
    WORK();
}

/* Here the coroutine copies its own frames in, once the switch has returned, as libco's do. */
FUNCTION void occupy(void)
{
    const size_t used_up = 7 * 8;
    size_t size = (size_t)(memory[0] + SIZE - running->sp);
    memcpy(running->sp + used_up, running->copy + used_up, size - used_up);
}

FUNCTION void pass_late(Coroutine *to)
{
    char *top = memory[0] + SIZE;
    Coroutine *from = running;
    if (!to->sp)
        to->sp = starting(to == &coroutines[1] ? red : blue, top);
    running = to;
    swap(&from->sp, to->sp);
    if (running == coroutines)
        memcpy(to->copy, to->sp, (size_t)(top - to->sp));
    else
        occupy();
    WORK();
}

FUNCTION void late(void)
{
    pass = pass_late;
    take_turns();
    WORK();
}

/* ---- Moved, as Go's are. No frame here holds a pointer into the stack ---- */

static char *scheduler_sp, *fibre_sp;

FUNCTION void descend(int depth)
{
    if (depth % 100 == 0)
        swap(&fibre_sp, scheduler_sp);
    depth > 1 ? descend(depth - 1) : leaf();
    WORK();
}

FUNCTION void traveller(void)
{
    descend(DEPTH);
    for (;;)
        swap(&fibre_sp, scheduler_sp);
}

FUNCTION void moved(void)
{
    char *top = memory[0] + SIZE;
    fibre_sp = starting(traveller, top);
    for (int i = 1; i <= DEPTH / 100 + 1; i++) {
        swap(&scheduler_sp, fibre_sp);
        size_t size = (size_t)(top - fibre_sp);
        top = memory[i % 3] + SIZE;
        fibre_sp = memcpy(top - size, fibre_sp, size);
    }
}

/* ---- Replaced on the stack: a helper returns into other code, which takes over the frame ---- */

void slow_loop(void);
ASSEMBLY(slow_loop, "push %rbp; call replace_caller; ud2");
ASSEMBLY(replace_caller, "lea 1f(%rip), %rax; mov %rax, (%rsp); ret");
ASSEMBLY(fast_loop, "ud2; 1: call leaf; pop %rbp; ret");

FUNCTION void replaced(void)
{
    for (int i = 0; i < ROUNDS; i++)
        slow_loop();
    WORK();
}

MAIN(SCENARIO(by_hand), SCENARIO(in_place), SCENARIO(apart), SCENARIO(late), SCENARIO(moved),
     SCENARIO(replaced))
