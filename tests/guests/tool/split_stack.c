/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A recursion that needs many segments when it is built with -fsplit-stack. */
#include <pthread.h>

#include "../scenario.h"

FUNCTION void leaf(void)
{
    WORK();
}

FUNCTION void descend(int depth)
{
    volatile char room[2000];
    room[0] = 0;
    if (depth > 1)
        descend(depth - 1);
    leaf();
    room[1] = room[0];
}

FUNCTION void *body(void *unused)
{
    descend(300);
    descend(300);
    return unused;
}

FUNCTION void first_thread(void)
{
    body(NULL);
    WORK();
}

FUNCTION void second_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, body, NULL);
    pthread_join(thread, NULL);
}

MAIN(SCENARIO(first_thread), SCENARIO(second_thread))
