/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a program can do to the files and the clock of its own recording. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <valgrind/jitreg.h>

#include "../scenario.h"

#define STEP(name)                                                                                 \
    FUNCTION void name(void)                                                                       \
    {                                                                                              \
        WORK();                                                                                    \
    }

STEP(before)
STEP(after)
STEP(in_child)
STEP(in_thread)

static void require(int holds, const char *what)
{
    if (!holds) {
        perror(what);
        _exit(98);
    }
}

FUNCTION void many_calls(void)
{
    for (int i = 0; i < 100000; i++) {
        dawdle();
        after();
    }
    puts("finished");
    fflush(stdout);
}

/* Goes on as the scenario that the next argument names. */
FUNCTION void execs(void)
{
    char **rest = arguments + 1;
    rest[0] = arguments[0];
    execv(rest[0], rest);
    require(0, "execv");
}

FUNCTION void waits(void)
{
    puts("ready");
    fflush(stdout);
    effect = getchar();
    after();
    WORK();
}

FUNCTION void fails_to_exec(void)
{
    execl("/", "a directory", NULL);
    waits();
    WORK();
}

FUNCTION void forks(void)
{
    pid_t child = fork();
    if (child == 0) {
        in_child();
        _exit(0);
    }
    require(waitpid(child, NULL, 0) == child, "waitpid");
}

/* For a namespace of process ids of its own, in which the first child is 2. */
FUNCTION void snapshots_then_child(void)
{
    JITREG_SNAPSHOT("first");
    JITREG_SNAPSHOT("second");
    forks();
    WORK();
}

FUNCTION void child_then_snapshots(void)
{
    forks();
    JITREG_SNAPSHOT("first");
    JITREG_SNAPSHOT("second");
}

FUNCTION void *thread(void *unused)
{
    in_thread();
    return unused;
}

FUNCTION void child_then_thread(void)
{
    forks();
    pthread_t other;
    pthread_create(&other, NULL, thread, NULL);
    pthread_join(other, NULL);
}

FUNCTION void children_of_one_id(void)
{
    for (int i = 0; i < 3; i++) {
        int last = open("/proc/sys/kernel/ns_last_pid", O_WRONLY);
        require(write(last, "41", 2) == 2, "ns_last_pid");
        close(last);
        forks();
    }
}

FUNCTION void changes_root(void)
{
    before();
    require(!mkdir("jail", 0700) && !chroot("jail") && !chdir("/"), "chroot");
    execl("/", "a directory", NULL);
    JITREG_SNAPSHOT("inside");
    forks();
    after();
    WORK();
}

FUNCTION void drops_privileges(void)
{
    before();
    require(!setgid(65534) && !setuid(65534), "setuid");
    execl("/", "a directory", NULL);
    after();
    WORK();
}

FUNCTION void removes(void)
{
    before();
    require(!unlink("trace"), "unlink");
    after();
    WORK();
}

FUNCTION void forbids_writing(void)
{
    before();
    require(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}), "setrlimit");
    many_calls();
    WORK();
}

/* The limit holds only until the exec. */
FUNCTION void limits_then_execs(void)
{
    struct rlimit limit = {150000, RLIM_INFINITY};
    require(!setrlimit(RLIMIT_FSIZE, &limit), "setrlimit");
    many_calls();
    limit.rlim_cur = RLIM_INFINITY;
    require(!setrlimit(RLIMIT_FSIZE, &limit), "setrlimit");
    execs();
}

static void fill_disk(void)
{
    static const char page[4096];
    int filler = open("small/filler", O_WRONLY | O_CREAT, 0600);
    while (write(filler, page, sizeof page) > 0)
        WORK();
}

FUNCTION void fills_disk(void)
{
    fill_disk();
    many_calls();
    WORK();
}

/* As a file system that copies on write does, takes back the block of a mapped page. It is the
 * file's last, which holds only zeros while the tool is early in a chunk. */
FUNCTION void loses_block(void)
{
    static const char zeros[16384];
    static char tail[sizeof zeros];
    int trace = open("small/trace", O_RDWR);
    off_t end = 0;
    do {
        end = lseek(trace, 0, SEEK_END);
        require(pread(trace, tail, sizeof tail, end - (off_t)sizeof tail) == sizeof tail, "pread");
    } while (memcmp(tail, zeros, sizeof tail) != 0);
    require(!fallocate(trace, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, end - 4096, 4096),
            "fallocate");
    before();
    fills_disk();
    WORK();
}

FUNCTION void lists_descriptors(void)
{
    execlp("ls", "ls", "-l", "/proc/self/fd/", NULL);
}

FUNCTION void sleeps(void)
{
    nanosleep(&(struct timespec){0, 50000000}, NULL);
    WORK();
}

/* To the tool, moving the origin of its clock forward is the counter stepping back. */
FUNCTION void steps_back(void)
{
    volatile uint64_t *origin = (uint64_t *)strtoull(arguments[2], NULL, 16);
    before();
    *origin += 1ULL << 44;
    after();
    sleeps();
    WORK();
}

#ifdef __x86_64__
static sigjmp_buf recovery;

static void recover(int signal)
{
    siglongjmp(recovery, signal);
}

FUNCTION void traps_counter(void)
{
    before();
    signal(SIGSEGV, recover);
    require(!prctl(PR_SET_TSC, PR_TSC_SIGSEGV), "prctl");
    if (sigsetjmp(recovery, 1))
        puts("trapped");
    else
        effect = (long)__builtin_ia32_rdtsc();
    sleeps();
    many_calls();
    forks();
    WORK();
}
#else
STEP(traps_counter)
#endif

MAIN(SCENARIO(many_calls), SCENARIO(execs), SCENARIO(waits), SCENARIO(fails_to_exec),
     SCENARIO(snapshots_then_child), SCENARIO(child_then_snapshots), SCENARIO(child_then_thread),
     SCENARIO(children_of_one_id), SCENARIO(changes_root), SCENARIO(drops_privileges),
     SCENARIO(removes), SCENARIO(forbids_writing), SCENARIO(limits_then_execs),
     SCENARIO(fills_disk), SCENARIO(loses_block), SCENARIO(lists_descriptors), SCENARIO(steps_back),
     SCENARIO(traps_counter))
