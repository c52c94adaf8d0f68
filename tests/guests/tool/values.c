/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Functions with arguments and results of every type, reached and left in every way. */
#define _GNU_SOURCE
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

#define KEPT __attribute__((noipa))

static volatile long sink;
static jmp_buf escape;

KEPT static long fib(int n)
{
    long sum = n < 2 ? n : fib(n - 1) + fib(n - 2);
    sink = sum;
    return sum;
}

KEPT static uint64_t integers(int32_t a, int64_t b, uint32_t c, uint64_t d, const void *e)
{
    return (uint64_t)a + (uint64_t)b + c + d + (uintptr_t)e;
}

KEPT static float halve(float x)
{
    return x / 2;
}

/* Ten of each kind, so that the last of both share the stack. */
KEPT static double many(int a, double b, int c, float d, long e, double f, int g, double h, int i,
                        double j, int k, double l, int m, double n, int o, double p, int q, float r,
                        const char *s, double t)
{
    return a + b + c + d + (double)e + f + g + h + i + j + k + l + m + n + o + p + q + r + *s + t;
}

KEPT static const char *echo(const char *text)
{
    return text;
}

KEPT static int last(int n)
{
    return n + 1;
}

KEPT static int hand_on(int n)
{
    return last(2 * n);
}

KEPT static int leap(int n)
{
    if (n)
        longjmp(escape, n);
    return 0;
}

KEPT static int quit(int status)
{
    if (status >= 0)
        exit(status);
    return status;
}

KEPT static void on_signal(int number)
{
    sink = number;
}

static void types(void)
{
    printf("%ld\n", fib(3));
    printf("%lu\n", integers(-1, INT64_MIN, UINT32_MAX, UINT64_MAX, (void *)0x20));
    printf("%g %g\n", halve(0.2F), halve(-INFINITY));
    printf("%g\n", many(1, 2.5, 3, 4.5F, 5, 6.5, 7, 8.5, 9, 10.5, 11, 12.5, 13, 14.5, 15, 16.5, -17,
                        18.5F, "A", 0.1));
}

static void ways(void)
{
    int (*volatile pointer)(int) = last;
    for (int i = 0; i < 3; i++) {
        sink = pointer(i);
        sink = hand_on(i);
        sink = wcwidth(64 + i);
    }
    signal(SIGUSR1, on_signal);
    raise(SIGUSR1);
    sink = leap(0);
    if (!setjmp(escape))
        sink = leap(7);
}

static void strings(void)
{
    size_t page = (size_t)getpagesize();
    char *edge = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *past_the_file = mmap(NULL, page, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);
    memset(edge, 'x', page);
    edge += page;
    mprotect(edge, page, PROT_NONE);
    printf("%p %p\n", (void *)edge, (void *)past_the_file);
    const char *const texts[] = {
        "", "a\"b\\\n\t\033\xFF\xC3\xA9", NULL, (char *)0x10, edge - 3, past_the_file};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        echo(texts[i]);
    edge[-1] = '\0';
    echo(edge - 3);
    echo(edge - 257);
    echo(edge - 258);
}

static void *work(void *name)
{
    pthread_setname_np(pthread_self(), name);
    for (const char *c = name; *c; c++)
        sink = last(*c + (getenv("SKEW") && *c == 't'));
    return NULL;
}

/* Each word is one call, or for "-NAME", a thread. */
static void script(char **words)
{
    for (; *words; words++) {
        const char *rest = *words + 1;
        pthread_t thread;
        if (**words == 'f')
            fib(atoi(rest));
        else if (**words == 'l')
            last(atoi(rest));
        else if (**words == 'h')
            halve(strtof(rest, NULL));
        else if (**words == 'e')
            echo(rest);
        else if (**words == 'q')
            quit(atoi(rest));
        else if (**words == 'p')
            integers(0, 0, 0, 0, (void *)strtoul(rest, NULL, 0));
        else if (pthread_create(&thread, NULL, work, *words + 1) == 0)
            pthread_join(thread, NULL);
    }
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        script(argv + 1);
        return 0;
    }
    types();
    ways();
    strings();
    return quit(0);
}
