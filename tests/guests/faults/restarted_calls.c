/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes calls that take a signal mask while a timer keeps interrupting them. Status 1 if one fails
 * for another reason, and 2 if one changes the register that holds the mask. */
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stddef.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>

static volatile sig_atomic_t ticks;

static void tick(int signal)
{
    (void)signal;
    ticks++;
}

static int keeps_register(const struct timespec *timeout, const sigset_t *mask)
{
#if defined(__x86_64__)
    register const sigset_t *held __asm__("r10") = mask;
    register long size __asm__("r8") = 8;
    long result = SYS_ppoll;
    __asm__ volatile("syscall"
                     : "+a"(result), "+r"(held)
                     : "D"(0L), "S"(0L), "d"(timeout), "r"(size)
                     : "rcx", "r11", "memory");
#else
    register long result __asm__("x0") = 0;
    register long count __asm__("x1") = 0;
    register const struct timespec *time __asm__("x2") = timeout;
    register const sigset_t *held __asm__("x3") = mask;
    register long size __asm__("x4") = 8;
    register long number __asm__("x8") = SYS_ppoll;
    __asm__ volatile("svc 0"
                     : "+r"(result), "+r"(held)
                     : "r"(count), "r"(time), "r"(size), "r"(number)
                     : "memory");
#endif
    return held == mask;
}

static int fails(int result)
{
    return result < 0 && errno != EINTR;
}

int main(void)
{
    struct timespec none = {0};
    struct epoll_event event;
    sigset_t mask;
    sigemptyset(&mask);
    int set = epoll_create1(0);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    while (ticks < 200) {
        if (fails(ppoll(NULL, 0, &none, &mask)) || fails(epoll_pwait(set, &event, 1, 0, &mask)) ||
            fails(pselect(0, NULL, NULL, NULL, &none, &mask)))
            return 1;
    }
    return keeps_register(&none, &mask) ? 0 : 2;
}
