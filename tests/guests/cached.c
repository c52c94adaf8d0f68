/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For the translation cache. With -DANSWER it is a library, and with -DWRAPPER a wrapper of that.
 * Otherwise it prints the library's answer, and then does what its argument says. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

int answer(void);

#if defined(ANSWER)

int answer(void)
{
    return ANSWER;
}

#elif defined(WRAPPER)

int I_WRAP_SONAME_FNNAME_ZU(Za, answer)(void);
int I_WRAP_SONAME_FNNAME_ZU(Za, answer)(void)
{
    return -1;
}

#else

static __attribute__((noinline)) void use_undefined(void)
{
    volatile int never_set[2];
    if (never_set[getpid() & 1]) /* NOLINT: the error to be found */
        fflush(stdout);
}

/* Waits for the main thread to be gone, and then prints a second library's answer. */
static void *outlive(void *unused)
{
    for (int i = 0; i < 1000 && access("/proc/self/fd/1", F_OK) == 0; i++)
        usleep(1000);
    int (*second)(void) = NULL;
    *(void **)&second = dlsym(dlopen("./second.so", RTLD_NOW), "answer");
    printf("%d\n", second());
    return unused;
}

int main(int argc, char **argv)
{
    const char *then = argc > 1 ? argv[1] : "";
    printf("%d\n", answer());
    fflush(stdout);
    if (strcmp(then, "error") == 0)
        use_undefined();
    if (strcmp(then, "fork") == 0 && fork() != 0)
        wait(NULL);
    if (strcmp(then, "wait") == 0)
        getchar();
    pthread_t thread;
    if (strcmp(then, "outlive") == 0 && pthread_create(&thread, NULL, outlive, NULL) == 0)
        pthread_exit(NULL);
    return 0;
}

#endif
