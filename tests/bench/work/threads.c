/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Eight threads that compute, allocate, and now and then share a lock. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    THREADS = 8
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static unsigned long total;
static long steps;

__attribute__((noinline)) static unsigned long scramble(unsigned long state)
{
    for (int i = 0; i < 8; i++)
        state = (state ^ state >> 29) * 0x9e3779b97f4a7c15 + 1;
    return state;
}

static void *work(void *unused)
{
    unsigned long state = 1;
    for (long step = 0; step < steps; step++) {
        state = scramble(state);
        if (step % 16 == 0) {
            void *volatile block = malloc(state % 256 + 1);
            free(block);
        }
        if (step % 256 == 0) {
            pthread_mutex_lock(&mutex);
            total += state;
            pthread_mutex_unlock(&mutex);
        }
    }
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t threads[THREADS];
    steps = argc > 1 ? atol(argv[1]) : 0;
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, work, NULL) != 0)
            return 1;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%lx\n", total);
    return 0;
}
