/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Returns that do not go where the calls before them suggest, and parts of registers. amd64 only.
 */
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <valgrind/valgrind.h>

enum {
    ROUNDS = 1000,
    PAGE = 4096
};

static jmp_buf escape;
static ucontext_t outer, inner;
static volatile long events;
static uint8_t *code;

static long descend(long depth, void (*at_bottom)(void))
{
    if (depth)
        return descend(depth - 1, at_bottom) + depth;
    at_bottom();
    return 0;
}

static void count(void)
{
    events++;
}

static void leave(void)
{
    longjmp(escape, 1);
}

static void on_signal(int number)
{
    events += descend(number, count);
}

static void interrupt(void)
{
    raise(SIGUSR1);
}

static void yield(void)
{
    swapcontext(&inner, &outer);
}

static void resume(void)
{
    swapcontext(&outer, &inner);
}

static void fibre(void)
{
    for (;;)
        events += descend(5, yield);
}

/* One call site, whose callee skips the next instruction for odd arguments. Then calls that never
 * return, and returns that no call precedes, as many as the argument says. */
long skip_if_odd(long n);
long only_calls(long n);
long only_returns(long n);
__asm__(".text\n"
        "skip_if_odd: xor %eax, %eax; call 1f; inc %eax; ret\n"
        "1: and $1, %edi; add %edi, %edi; add %rdi, (%rsp); ret\n"
        "only_calls: xor %eax, %eax; 1: call 2f; ud2\n"
        "2: pop %rcx; inc %rax; cmp %rdi, %rax; jne 1b; ret\n"
        "only_returns: xor %eax, %eax; 1: lea 2f(%rip), %rcx; push %rcx; ret\n"
        "2: inc %rax; cmp %rdi, %rax; jne 1b; ret\n");

/* push %rax; call *%rdi; mov $0, %eax; pop %rcx; ret */
static const uint8_t caller[] = {0x50, 0xFF, 0xD7, 0xB8, 0, 0, 0, 0, 0x59, 0xC3};

static void rewrite_caller(void)
{
    code[4]++;
    VALGRIND_DISCARD_TRANSLATIONS(code + 4, 1);
}

static long rewritten_returns(void)
{
    long sum = 0;
    code = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, caller, sizeof caller);
    for (int i = 0; i < ROUNDS; i++)
        sum += ((int (*)(void (*)(void)))code)(i % 4 ? count : rewrite_caller);
    return sum;
}

#define SHOW_PART(instruction)                                                                     \
    do {                                                                                           \
        uint64_t words[3] = {0x1111111122222222, 0x3333333344444444, 0x5555666677778899};          \
        __asm__ volatile("movups (%0), %%xmm1; mov 16(%0), %%rax; mov $0x12345678, %%ecx\n"        \
                         "cvtsi2sd %%ecx, %%xmm2\n" instruction                                    \
                         "\nmovups %%xmm1, (%0); mov %%rax, 16(%0)" ::"S"(words)                   \
                         : "rax", "rcx", "xmm1", "xmm2", "memory", "cc");                          \
        printf("%s: %lx %lx %lx\n", instruction, words[0], words[1], words[2]);                    \
    } while (0)

static void show_parts(void)
{
    SHOW_PART("mov %%cl, %%al");
    SHOW_PART("mov %%cl, %%ah");
    SHOW_PART("mov %%cx, %%ax");
    SHOW_PART("movsd %%xmm2, %%xmm1");
    SHOW_PART("movss %%xmm2, %%xmm1");
    SHOW_PART("movhps 16(%0), %%xmm1");
    SHOW_PART("cvtsi2sd %%ecx, %%xmm1");
    SHOW_PART("cvtsi2ss %%ecx, %%xmm1");
}

int main(void)
{
    static char stack[16 * PAGE];
    static long sum;
    static int i;
    signal(SIGUSR1, on_signal);
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&inner, fibre, 0);
    for (i = 0; i < ROUNDS; i++) {
        sum += descend(i % 100 ? 100 : i, count) + descend(3, interrupt) + descend(i % 7, resume) +
               skip_if_odd(i);
        if (!setjmp(escape))
            sum += descend(i % 9, leave);
    }
    printf("%ld %ld\n", sum, events);
    printf("%ld %ld %ld\n", only_calls(300000), only_returns(1000), rewritten_returns());
    show_parts();
    return 0;
}
