/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Programs whose rings, profiles, samples and vectors are known. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>
#include <valgrind/jitreg.h>

#include "../scenario.h"
#include "../stub.h"

static long number(int index)
{
    return strtol(arguments[index], NULL, 10);
}

/* All on one line, for the test of samples' lines. */
/* clang-format off */
#define SPIN(n) for (long i = 0; i < (n); i++) WORK()
/* clang-format on */

FUNCTION void three(long n)
{
    SPIN(3 * n); /* line of three */
}

FUNCTION void one(long n)
{
    SPIN(n);
}

FUNCTION void split(void)
{
    long each = number(2);
    for (long round = number(3); round; round--) {
        three(each);
        one(each);
    }
    WORK();
}

FUNCTION void straight(void)
{
#pragma GCC unroll 40
    SPIN(40);
}

/* The leaf has no loop, so Valgrind never stops inside it of its own accord. */
FUNCTION void short_leaves(void)
{
    for (long round = 0; round < 1000000; round++)
        straight();
    WORK();
}

FUNCTION void request(long n)
{
    one(n);
    WORK();
}

FUNCTION void serve(void)
{
    for (long i = 1; i <= 5000; i++)
        request(i % 1000 ? 10 : 100000);
    WORK();
}

FUNCTION void snapshots(void)
{
    one(1000);
    JITREG_SNAPSHOT("first");
    three(1000);
    JITREG_SNAPSHOT("second");
    one(1000);
    WORK();
}

FUNCTION void ping(long depth, unsigned path);

FUNCTION void pong(long depth, unsigned path)
{
    if (depth)
        (path & 1 ? ping : pong)(depth - 1, path * 1103515245 + 12345 + (path >> 7));
    else
        one(number(3));
    WORK();
}

FUNCTION void ping(long depth, unsigned path)
{
    pong(depth, path >> 1 | path << 31);
    WORK();
}

FUNCTION void tangle(void)
{
    ping(number(2), 1);
    JITREG_SNAPSHOT("after");
    WORK();
}

FUNCTION void *sleeper(void *unused)
{
    usleep(300000);
    return unused;
}

FUNCTION void *stuck(void *unused)
{
    pause();
    return unused;
}

FUNCTION void *brief(void *n)
{
    one((long)n);
    WORK();
    return NULL;
}

static void run_thread(void *(*function)(void *), long argument)
{
    pthread_t thread;
    pthread_create(&thread, NULL, function, (void *)argument);
    if (function != stuck)
        pthread_join(thread, NULL);
}

FUNCTION void sleeps(void)
{
    run_thread(stuck, 0);
    run_thread(sleeper, 0);
    WORK();
}

FUNCTION void threads_in_turn(void)
{
    run_thread(stuck, 0);
    for (long i = 1; i <= number(2); i++)
        run_thread(brief, 1000 * i);
    WORK();
}

FUNCTION void region(void)
{
    three(5000);
    JITREG_START();
    one(5000);
    JITREG_STOP();
    three(5000);
    WORK();
}

FUNCTION void busy(void)
{
    one(200000);
    WORK();
}

/* The same bytes at one address under two names, the second time within a logical frame. */
FUNCTION void generated(void)
{
    char *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    stub_emit(code);
    VALGRIND_JIT_REGISTER_MAP("old", code, code + 32);
    STUB_CALL(code, busy);
    VALGRIND_JIT_REGISTER_MAP("new", code, code + 32);
    JITREG_ENTER("script");
    STUB_CALL(code, busy);
    JITREG_LEAVE();
}

/* The name comes only at the end, as HotSpot's do. */
FUNCTION void named_late(void)
{
    char *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    stub_emit(code);
    STUB_CALL(code, busy);
    JITREG_SNAPSHOT("early");
    FILE *map = fopen("late.map", "w");
    fprintf(map, "%lx 20 late\n", (unsigned long)code);
    fclose(map);
}

FUNCTION void grows(void)
{
    const size_t size = (size_t)64 << 20;
    busy();
    volatile char *block = malloc(size);
    for (size_t i = 0; i < size; i += 4096)
        block[i] = 1;
    busy();
    free((void *)block);
}

FUNCTION void has_timer(void)
{
    struct itimerval timer = {.it_value = {.tv_sec = 1000}};
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    setitimer(ITIMER_PROF, &timer, NULL);
    one(10000000);
    getitimer(ITIMER_PROF, &timer);
    sigpending(&signals);
    int pending = 0;
    for (int signal = 1; signal < SIGRTMAX; signal++)
        pending += sigismember(&signals, signal) == 1;
    printf("%d %d\n", timer.it_value.tv_sec > 900, pending);
}

MAIN(SCENARIO(split), SCENARIO(short_leaves), SCENARIO(serve), SCENARIO(snapshots),
     SCENARIO(tangle), SCENARIO(sleeps), SCENARIO(threads_in_turn), SCENARIO(region),
     SCENARIO(generated), SCENARIO(named_late), SCENARIO(grows), SCENARIO(has_timer))
