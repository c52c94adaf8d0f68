/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ways in which a process forks, is replaced, or ends. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../scenario.h"

#define STEP(name)                                                                                 \
    FUNCTION void name(void)                                                                       \
    {                                                                                              \
        WORK();                                                                                    \
    }

STEP(before)
STEP(in_child)
STEP(in_parent)
STEP(after_failure)
STEP(next_program)

static char next_name[] = "next_program";

INLINED void exec_next(void)
{
    execv(arguments[0], (char *[]){arguments[0], next_name, NULL});
}

FUNCTION void forks(void)
{
    before();
    if (fork() == 0) {
        in_child();
        _exit(0);
    }
    wait(NULL);
    in_parent();
    WORK();
}

FUNCTION void *fork_and_exec(void *unused)
{
    if (fork() == 0) {
        in_child();
        exec_next();
    }
    wait(NULL);
    return unused;
}

FUNCTION void thread_forks(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, fork_and_exec, NULL);
    pthread_join(thread, NULL);
    in_parent();
    WORK();
}

FUNCTION void vforks(void)
{
    if (vfork() == 0) // NOLINT(clang-analyzer-security.insecureAPI.vfork)
        exec_next();  // NOLINT(clang-analyzer-unix.Vfork)
    wait(NULL);
    in_parent();
    WORK();
}

FUNCTION void spawns(void)
{
    pid_t child;
    posix_spawn(&child, arguments[0], NULL, NULL, (char *[]){arguments[0], next_name, NULL},
                environ);
    wait(NULL);
    in_parent();
    WORK();
}

FUNCTION void execs(void)
{
    before();
    execl("/no/such/program", "missing", NULL);
    execl("/", "a directory", NULL);
    after_failure();
    effect = chdir("/");
    exec_next();
    WORK();
}

FUNCTION void crash(int *volatile nowhere)
{
    *nowhere = 1; // NOLINT(clang-analyzer-core.NullDereference)
}

FUNCTION void crashes(void)
{
    before();
    crash(NULL);
    WORK();
}

FUNCTION void *crashing_thread(void *unused)
{
    crashes();
    return unused;
}

FUNCTION void thread_crashes(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, crashing_thread, NULL);
    pthread_join(thread, NULL);
}

FUNCTION void exits(void)
{
    before();
    _exit(7);
}

FUNCTION void many_calls(void)
{
    for (long i = strtol(arguments[2], NULL, 10); i > 0; i--) {
        dawdle();
        before();
    }
    puts("finished");
}

FUNCTION void many_slow_calls(void)
{
    for (long i = strtol(arguments[2], NULL, 10); i > 0; i--) {
        for (int round = 0; round < 30; round++)
            dawdle();
        before();
    }
}

/* Has a child kill it, as Valgrind would see a signal that it sent itself. */
FUNCTION void is_killed(void)
{
    many_calls();
    pid_t self = getpid();
    if (fork() == 0) {
        usleep(200000);
        kill(self, SIGKILL);
        _exit(0);
    }
    pause();
    WORK();
}

FUNCTION void clobbers(void)
{
    int junk = open("/dev/null", O_WRONLY);
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    for (int fd = (int)limit.rlim_cur + 20; fd > junk; fd--) {
        effect = write(fd, "junk", 4);
        dup2(junk, fd);
        close(fd);
    }
    closefrom(3);
    many_calls();
    WORK();
}

FUNCTION void truncates(void)
{
    before();
    effect = truncate("trace", 0);
    many_calls();
    WORK();
}

FUNCTION void forgets_environment(void)
{
    clearenv();
    thread_forks();
    WORK();
}

MAIN(SCENARIO(truncates), SCENARIO(forgets_environment), SCENARIO(forks), SCENARIO(thread_forks),
     SCENARIO(vforks), SCENARIO(spawns), SCENARIO(execs), SCENARIO(next_program), SCENARIO(crashes),
     SCENARIO(thread_crashes), SCENARIO(exits), SCENARIO(many_calls), SCENARIO(is_killed),
     SCENARIO(clobbers), SCENARIO(many_slow_calls))
