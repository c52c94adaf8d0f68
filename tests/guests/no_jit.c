/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Does what comes closest to generating code, without doing so. */
#include <signal.h>
#include <sys/mman.h>
#include <time.h>

int answer(void);

#ifdef LIBRARY
/* The dynamic linker must make the text writable to fill this in. */
__asm__(".pushsection .text; .balign 8; .quad answer; .popsection");

int answer(void)
{
    return 0;
}
#else
static void on_signal(int number)
{
    (void)number;
}

int main(void)
{
    /* As the C library makes a thread's stack. A real thread would make two runs differ. */
    size_t size = 1 << 20;
    size_t guard = 1 << 16;
    char *stack = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    mprotect(stack + guard, size - guard, PROT_READ | PROT_WRITE | PROT_EXEC);
    signal(SIGUSR1, on_signal);
    raise(SIGUSR1);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return answer();
}
#endif
