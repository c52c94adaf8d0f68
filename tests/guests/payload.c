/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Code for tables.c to load into anonymous memory, with a real compiler's lines and unwind data. */
typedef void (*Callee)(void);

__attribute__((noinline)) static int inner(Callee callee)
{
    volatile char frame[200];
    frame[0] = 1;
    callee(); /* inner calls */
    return frame[0];
}

__attribute__((noinline)) int outer(Callee callee)
{
    volatile int result = inner(callee); /* outer calls */
    result += inner(callee);             /* outer calls again */
    return result;
}

#ifdef REALIGNED
/* On amd64, GCC describes this frame with DWARF expressions. */
int realigned(Callee callee, unsigned long size)
{
    volatile char fixed[64] __attribute__((aligned(64)));
    volatile char *varying = __builtin_alloca(size % 64 + 1);
    fixed[0] = varying[0] = 1;
    return outer(callee) + fixed[0] + varying[0];
}
#endif
