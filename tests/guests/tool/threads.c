/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Threads that work, wait, end early and are many. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "../scenario.h"

FUNCTION void leaf(void)
{
    WORK();
}

FUNCTION void spin(long rounds)
{
    for (volatile long i = 0; i < rounds; i = i + 1)
        continue;
}

FUNCTION void *worker(void *name)
{
    pthread_setname_np(pthread_self(), name);
    for (int i = 0; i < 10; i++) {
        spin(100000);
        sched_yield();
    }
    return NULL;
}

FUNCTION void workers(void)
{
    static char names[2][8] = {"first", "second"};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, worker, names[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

FUNCTION void tidy(void *unused)
{
    effect = unused == NULL;
}

FUNCTION void quit(void)
{
    pthread_exit(NULL);
}

FUNCTION void *quitter(void *unused)
{
    quit();
    leaf();
    return unused;
}

static int ready[2];

FUNCTION void block(void)
{
    effect = write(ready[1], "", 1);
    pause();
    WORK();
}

FUNCTION void *victim(void *unused)
{
    pthread_cleanup_push(tidy, NULL);
    block();
    pthread_cleanup_pop(0);
    return unused;
}

FUNCTION void *bystander(void *unused)
{
    block();
    return unused;
}

INLINED pthread_t start_blocked(void *(*function)(void *))
{
    pthread_t thread;
    char byte;
    pthread_create(&thread, NULL, function, NULL);
    effect = read(ready[0], &byte, 1);
    return thread;
}

FUNCTION void early_ends(void)
{
    pthread_t thread;
    effect = pipe(ready);
    pthread_create(&thread, NULL, quitter, NULL);
    pthread_join(thread, NULL);
    thread = start_blocked(victim);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
    pthread_setname_np(start_blocked(bystander), "left behind");
    leaf();
    WORK();
}

FUNCTION void *brief(void *unused)
{
    leaf();
    return unused;
}

FUNCTION void thousands(void)
{
    for (int round = 0; round < 100; round++) {
        pthread_t threads[20];
        for (int i = 0; i < 20; i++)
            pthread_create(&threads[i], NULL, brief, NULL);
        for (int i = 0; i < 20; i++)
            pthread_join(threads[i], NULL);
    }
}

MAIN(SCENARIO(workers), SCENARIO(early_ends), SCENARIO(thousands))
