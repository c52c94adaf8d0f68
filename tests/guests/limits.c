/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Goes as far towards one of the stated limits as its second argument says. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <valgrind/jitreg.h>

#include "scenario.h"

#define UNUSED_CODE (1L << 44)

static long wanted(void)
{
    return strtol(arguments[2], NULL, 10);
}

FUNCTION void entries(void)
{
    long accepted = 0;
    for (long i = 0, count = wanted(); i < count; i++)
        accepted += VALGRIND_JIT_REGISTER_MAP("f", UNUSED_CODE + i, UNUSED_CODE + i + 1);
    printf("%ld\n", accepted);
}

/* Each takes 4,096 bytes. */
FUNCTION void file_names(void)
{
    static char name[4097];
    long accepted = 0;
    VALGRIND_JIT_REGISTER_MAP("f", UNUSED_CODE, UNUSED_CODE + wanted());
    for (long i = 0, count = wanted(); i < count; i++) {
        snprintf(name, sizeof name, "a/%04094ld", i);
        accepted += VALGRIND_JIT_REGISTER_LINE(UNUSED_CODE + i, UNUSED_CODE + i + 1, name, 1);
    }
    printf("%ld\n", accepted);
}

/* Takes where the line ends within its entry, and its number. */
FUNCTION void line(void)
{
    long end = UNUSED_CODE + wanted();
    long number = strtol(arguments[3], NULL, 10);
    VALGRIND_JIT_REGISTER_MAP("f", UNUSED_CODE, end);
    printf("%d\n", (int)VALGRIND_JIT_REGISTER_LINE(end - 1, end, "f.c", number));
}

FUNCTION void unwind_file(void)
{
    int fd = open(arguments[2], O_RDONLY);
    size_t size = (size_t)lseek(fd, 0, SEEK_END);
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    printf("%d\n", (int)VALGRIND_JIT_REGISTER_UNWIND(data, size));
}

FUNCTION void show(void)
{
    VALGRIND_PRINTF_BACKTRACE("here\n");
    WORK();
}

FUNCTION void handler(int number)
{
    static long nested;
    if (++nested < wanted())
        raise(number);
    else
        show();
    WORK();
}

FUNCTION void signals(void)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_NODEFER}, NULL);
    raise(SIGUSR1);
    WORK();
}

/* Generated code that takes so much stack, with no frame record, and calls `show`. */
FUNCTION void frame(void)
{
#ifdef __x86_64__
    /* sub %rsi,%rsp; push %rsi; call *%rdi; pop %rsi; add %rsi,%rsp; ret */
    static const unsigned char big[] = {0x48, 0x29, 0xf4, 0x56, 0xff, 0xd7,
                                        0x5e, 0x48, 0x01, 0xf4, 0xc3};
#else
    /* stp x1,x30,[sp,-16]!; mov x2,x30; sub sp,sp,x1; stp x1,x2,[sp,-16]!; blr x0;
     * ldp x1,x30,[sp],16; add sp,sp,x1; add sp,sp,16; ret */
    static const unsigned big[] = {0xa9bf7be1, 0xaa1e03e2, 0xcb2163ff, 0xa9bf0be1, 0xd63f0000,
                                   0xa8c17be1, 0x8b2163ff, 0x910043ff, 0xd65f03c0};
#endif
    char *code = mmap(NULL, sizeof big, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, big, sizeof big);
    __builtin___clear_cache(code, code + sizeof big);
    VALGRIND_JIT_REGISTER_MAP("big", code, code + sizeof big);
    ((void (*)(void (*)(void), long))(void *)code)(show, wanted());
    WORK();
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

MAIN(SCENARIO(entries), SCENARIO(file_names), SCENARIO(line), SCENARIO(unwind_file),
     SCENARIO(signals), SCENARIO(frame), SCENARIO(depth), SCENARIO(fibres))
