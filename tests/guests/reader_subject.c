/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A run with known calls for the reader to describe: recursion, generated code named by the first
 * argument, a mark, and a second thread that sleeps. The second argument is fib's. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <valgrind/jitreg.h>

#include "stub.h"

static void leaf(void)
{
}

static int fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

static void outer(char *code)
{
    leaf();
    JITREG_MARK("half\tway");
    STUB_CALL(code, leaf);
    STUB_CALL(code, leaf);
}

static void *nap(void *unused)
{
    prctl(PR_SET_NAME, "sleeper");
    usleep(50000);
    return unused;
}

int main(int argc, char **argv)
{
    int protection = PROT_READ | PROT_WRITE | PROT_EXEC;
    char *code = mmap(NULL, 4096, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (argc != 3 || code == MAP_FAILED)
        return EXIT_FAILURE;
    stub_emit(code);
    VALGRIND_JIT_REGISTER_MAP(argv[1], code, code + sizeof stub_code);
    outer(code);
    fib((int)strtol(argv[2], NULL, 10));
    pthread_t thread;
    return pthread_create(&thread, NULL, nap, NULL) || pthread_join(thread, NULL);
}
