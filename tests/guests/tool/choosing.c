/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tool's own requests, and a small call tree for its filters to cut. */
#include <setjmp.h>
#include <unistd.h>
#include <valgrind/jitreg.h>

#include "../scenario.h"

FUNCTION void leaf(void)
{
    WORK();
}

FUNCTION void slow(void)
{
    for (int i = 0; i < 10000; i++)
        WORK();
}

FUNCTION void middle(void)
{
    leaf();
    slow();
    effect = getpid();
}

FUNCTION void top(void)
{
    middle();
    leaf();
    WORK();
}

FUNCTION void tree(void)
{
    leaf();
    top();
    middle();
    WORK();
}

FUNCTION void turn_on(void)
{
    effect = (long)JITREG_START();
    leaf();
    WORK();
}

FUNCTION void regions(void)
{
    for (int i = 0; i < 2; i++) {
        slow();
        turn_on();
        JITREG_MARK("half\tway");
        top();
        JITREG_STOP();
    }
    slow();
    WORK();
}

FUNCTION void show(void)
{
    JITREG_BACKTRACE();
    WORK();
}

static jmp_buf landing;

FUNCTION void unbalanced_leave(void)
{
    printf("%d\n", (int)JITREG_LEAVE());
}

FUNCTION void unbalanced_enter(void)
{
    JITREG_ENTER("forgotten");
    leaf();
    WORK();
}

FUNCTION void escape(void)
{
    JITREG_ENTER("escaped");
    longjmp(landing, 1);
}

FUNCTION void logical(void)
{
    JITREG_ENTER("script");
    leaf();
    JITREG_ENTER("method");
    show();
    unbalanced_leave();
    JITREG_LEAVE();
    unbalanced_enter();
    if (!setjmp(landing))
        escape();
    leaf();
    printf("%d\n", (int)JITREG_LEAVE());
    printf("%d\n", (int)JITREG_LEAVE());
    leaf();
    WORK();
}

FUNCTION void op_last(void)
{
    JITREG_LEAVE();
    leaf();
    WORK();
}

FUNCTION void op_add(void)
{
    leaf();
    op_last();
}

/* The macro keeps its arguments on the stack, after which GCC makes no tail call. */
FUNCTION void op_first(void)
{
#ifdef __x86_64__
    static const unsigned long request[6] = {VG_USERREQ__JITREG_ENTER, (unsigned long)"threaded"};
    __asm__ volatile(__SPECIAL_INSTRUCTION_PREAMBLE "xchgq %%rbx,%%rbx"
                     :
                     : "a"(request)
                     : "rdx", "cc", "memory");
#endif
    op_add();
}

FUNCTION void jump_threaded(void)
{
    op_first();
    leaf();
    WORK();
}

FUNCTION void bad_texts(void)
{
    printf("%d ", (int)JITREG_MARK(NULL));
    printf("%d ", (int)JITREG_MARK((char *)8));
    printf("%d ", (int)JITREG_ENTER(""));
    printf("%d\n", (int)JITREG_SNAPSHOT((char *)8));
}

/* Runs one round for each byte on its input, and answers each with a line. */
FUNCTION void serves(void)
{
    puts("ready");
    for (fflush(stdout); getchar() != EOF; fflush(stdout)) {
        top();
        puts("done");
    }
}

MAIN(SCENARIO(tree), SCENARIO(regions), SCENARIO(show), SCENARIO(logical), SCENARIO(jump_threaded),
     SCENARIO(bad_texts), SCENARIO(serves))
