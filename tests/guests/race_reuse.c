/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Two threads race through one address, which is named "a" for the first and "b" for the second.
 * With an argument, it then renames the address again and asks Helgrind for the accesses. */
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/jitreg.h>

#include "stub.h"

static char *code;
static int written[2], may_end[2];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
int shared;

/* The mutex gives DRD a stack inside the stub, as it keeps none for the access itself. */
static void write_shared(void)
{
    if (!shared) {
        pthread_mutex_lock(&mutex);
        pthread_mutex_unlock(&mutex);
    }
    shared++;
}

/* Pipes order the threads without the tools knowing. */
static void *first(void *unused)
{
    char byte = 0;
    STUB_CALL(code, write_shared);
    if (write(written[1], &byte, 1) != 1 || read(may_end[0], &byte, 1) != 1)
        _exit(1);
    return unused;
}

static void show_history(void)
{
    char command[64];
    VALGRIND_JIT_REGISTER_MAP("c", code, code + 32);
    snprintf(command, sizeof command, "accesshistory %p", (void *)&shared);
    VALGRIND_MONITOR_COMMAND(command);
}

int main(int argc, char **argv)
{
    pthread_t thread;
    char byte = 0;
    code = mmap(NULL, 32, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    stub_emit(code);
    VALGRIND_JIT_REGISTER_MAP("a", code, code + 32);
    if (pipe(written) || pipe(may_end) || pthread_create(&thread, NULL, first, NULL) ||
        read(written[0], &byte, 1) != 1)
        return 1;
    VALGRIND_JIT_REGISTER_MAP("b", code, code + 32);
    STUB_CALL(code, write_shared);
    if (argc > 1)
        show_history();
    return write(may_end[1], &byte, 1) != 1 || pthread_join(thread, NULL);
}
