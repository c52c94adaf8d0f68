/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Programs that measure their own time, so that tests need not guess how busy the machine is. */
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>
#include <valgrind/jitreg.h>

#include "../scenario.h"

static int ends[2];

INLINED long nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Whoever has read a byte of this knows that the thread is in its system call, and stays there. */
FUNCTION void *stuck(void *unused)
{
    static const char more_than_a_pipe_holds[2 << 20];
    effect = write(ends[1], more_than_a_pipe_holds, sizeof more_than_a_pipe_holds);
    return unused;
}

FUNCTION void nap(void)
{
    usleep(200000);
    WORK();
}

/* Prints a time that includes all of the nap. */
INLINED pthread_t nap_beside_a_stuck_thread(void)
{
    pthread_t thread;
    char byte;
    effect = pipe(ends);
    pthread_create(&thread, NULL, stuck, NULL);
    effect = read(ends[0], &byte, 1);
    usleep(100000);
    long start = nanoseconds();
    JITREG_START();
    nap();
    if (strcmp(arguments[1], "region") == 0)
        JITREG_STOP();
    printf("%ld\n", nanoseconds() - start);
    return thread;
}

FUNCTION void left_behind(void)
{
    nap_beside_a_stuck_thread();
}

FUNCTION void region(void)
{
    pthread_t thread = nap_beside_a_stuck_thread();
    signal(SIGPIPE, SIG_IGN);
    close(ends[0]);
    pthread_join(thread, NULL);
}

MAIN(SCENARIO(left_behind), SCENARIO(region))
