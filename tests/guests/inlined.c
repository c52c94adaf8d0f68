/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls that are inlined three deep. It is payload.c's stand-in, and with -DMAIN a program for lli.
 */
#define INLINED __attribute__((always_inline)) static inline

typedef void (*Callee)(void);

#define WORK() __asm__ volatile("nop")

INLINED void leaf(Callee callee)
{
    callee(); /* leaf calls */
    WORK();
}

INLINED void branch(Callee callee, unsigned long count)
{
    if (count > 1)
        leaf(callee); /* branch calls */
    WORK();
}

INLINED void trunk(Callee callee, unsigned long count)
{
    branch(callee, count); /* trunk calls */
    leaf(callee);          /* trunk calls again */
}

__attribute__((noinline)) int outer(Callee callee, unsigned long count)
{
    trunk(callee, count); /* outer calls */
    callee();             /* outer calls again */
    return 0;
}

#ifdef MAIN
int read_past(void);

static void bug(void)
{
    read_past();
    WORK();
}

int main(int argc, char **argv)
{
    static volatile Callee callee = bug;
    return outer(callee, argc + 1) < 0 || !argv;
}
#endif
