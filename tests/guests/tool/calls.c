/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls, tail calls and longjmps, in the shapes that an optimising compiler gives them. */
#include <alloca.h>
#include <dlfcn.h>
#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include "../scenario.h"

FUNCTION void leaf(void)
{
    WORK();
}

FUNCTION long fib(long n)
{
    if (n < 2)
        return n;
    long sum = fib(n - 1) + fib(n - 2);
    WORK();
    return sum;
}

FUNCTION void recursion(void)
{
    printf("%ld\n", fib(strtol(arguments[2], NULL, 10)));
}

FUNCTION void odd(long n);

FUNCTION void even(long n)
{
    if (n)
        odd(n - 1);
}

FUNCTION void odd(long n)
{
    if (n)
        even(n - 1);
}

FUNCTION void tail_calls(void)
{
    even(strtol(arguments[2], NULL, 10));
    leaf();
    WORK();
}

FUNCTION void descend(long n)
{
    if (n)
        descend(n - 1);
    else
        leaf();
    WORK();
}

FUNCTION void deep(void)
{
    descend(999999);
    WORK();
}

FUNCTION pid_t tail_into_library(void)
{
    return getppid();
}

FUNCTION void library(void)
{
    static char text[] = "some text";
    char *volatile hidden = text;
    for (int i = 0; i < 2; i++) {
        effect = getpid();
        effect = tail_into_library();
        effect = (long)strlen(hidden);
    }
}

static jmp_buf landing;

FUNCTION void fall(int n)
{
    if (!n && effect >= 0)
        longjmp(landing, 1);
    if (n)
        fall(n - 1);
    WORK();
}

FUNCTION void long_jump(void)
{
    if (!setjmp(landing))
        fall(4);
    leaf();
    WORK();
}

/* The jump lands in an outer call of the very function that it leaves. */
FUNCTION void nest(int n)
{
    if (n == 2 && setjmp(landing)) {
        leaf();
        WORK();
        return;
    }
    if (!n && effect >= 0)
        longjmp(landing, 1);
    if (n)
        nest(n - 1);
    WORK();
}

FUNCTION void long_jump_in_recursion(void)
{
    nest(3);
    WORK();
}

FUNCTION __attribute__((cold)) void rare(void)
{
    WORK();
}

FUNCTION void split(int n)
{
    for (int i = 0; i < n; i++) {
        if (effect == 1) {
            rare();
            WORK();
            rare();
        }
        leaf();
    }
    WORK();
}

FUNCTION void hot_and_cold(void)
{
    split(3);
    WORK();
}

FUNCTION void big_frames(void)
{
    for (volatile int size = 1000; size <= 1000000; size = size * 10) {
        volatile unsigned char array[size];
        array[0] = 1;
        leaf();
        effect = array[0];
    }
    volatile char *more = alloca(100000 + (size_t)(effect & 1));
    more[0] = 1;
    leaf();
    WORK();
}

FUNCTION void plugins(void)
{
    for (char **path = arguments + 2; *path; path++) {
        void *library = dlopen(*path, RTLD_NOW);
        void (*entry)(void) = (void (*)(void))dlsym(library, "plugin_entry");
        printf("%p\n", (void *)entry);
        entry();
        dlclose(library);
    }
}

FUNCTION int wrapped(int n)
{
    leaf();
    return n + (int)(effect < 0);
}

int I_WRAP_SONAME_FNNAME_ZU(NONE, wrapped)(int n);
int I_WRAP_SONAME_FNNAME_ZU(NONE, wrapped)(int n)
{
    OrigFn original;
    int result;
    VALGRIND_GET_ORIG_FN(original);
    CALL_FN_W_W(result, original, n);
    return result + 100;
}

FUNCTION void wrapping(void)
{
    for (int i = 0; i < 2; i++)
        printf("%d ", wrapped(i));
}

#ifdef __x86_64__
void repeats(void);
void runs_on(void);
void odd_returns(void);
__asm__(".macro BEGIN name\n.globl \\name\n.type \\name,@function\n\\name:\n.endm\n"
        ".macro END name\n.size \\name,.-\\name\n.endm\n"
        /* Nine instructions, however often the two with prefixes repeat. */
        "BEGIN repeats\n sub $4096,%rsp\n mov %rsp,%rsi\n lea 2000(%rsp),%rdi\n mov $1000,%ecx\n"
        " rep movsb\n mov $0,%ecx\n repe cmpsb\n add $4096,%rsp\n ret\nEND repeats\n"
        "BEGIN runs_on\n nop\n nop\nEND runs_on\nBEGIN next_door\n nop\n ret\nEND next_door\n"
        "BEGIN pops_argument\n ret $8\nEND pops_argument\n"
        "BEGIN jumps_back\n pop %rax\n jmp *%rax\nEND jumps_back\n"
        "BEGIN thunk\n call 1f\n ud2\n1: mov %rax,(%rsp)\n ret\nEND thunk\n"
        "BEGIN odd_returns\n push $0\n call pops_argument\n call jumps_back\n"
        " call 1f\n1: pop %rax\n"
        " lea 2f(%rip),%rax\n push %rax\n ret\n2:\n"
        " lea 3f(%rip),%rax\n push %rax\n jmp next_door\n3:\n"
        " lea next_door(%rip),%rax\n call thunk\n ret\nEND odd_returns\n");
#define ARCH_SCENARIOS SCENARIO(repeats), SCENARIO(runs_on), SCENARIO(odd_returns)
#else
#define ARCH_SCENARIOS
#endif

MAIN(SCENARIO(wrapping), SCENARIO(recursion), SCENARIO(tail_calls), SCENARIO(deep),
     SCENARIO(library), SCENARIO(long_jump), SCENARIO(long_jump_in_recursion),
     SCENARIO(hot_and_cold), SCENARIO(big_frames), SCENARIO(plugins), ARCH_SCENARIOS)
