/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Usage: sealed WAY [ROUNDS]
 *
 * Runs amd64 code that is not writable, changes it in some way, and runs it again. Prints what it
 * returns each time, or -1 for a fault. */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    RW = PROT_READ | PROT_WRITE,
    RX = PROT_READ | PROT_EXEC,
    FUNCTIONS = 60,
    STRIDE = 64
};

static char *code, *caller;
static sigjmp_buf faulted;

static void on_fault(int number)
{
    siglongjmp(faulted, number);
}

static void must(int result)
{
    if (result < 0)
        err(1, "a system call");
}

/* Zeroed code faults, since it stores through the null in rax. */
static void show(void)
{
    if (sigsetjmp(faulted, 1) == 0)
        printf("%d ", ((int (*)(void))caller)());
    else
        printf("-1 ");
    fflush(stdout);
}

static void flip(char value, int writable)
{
    must(mprotect(code, PAGE, writable));
    code[1] = value;
    must(mprotect(code, PAGE, RX));
}

static void flipped(void)
{
    flip(1, RW);
    show();
    flip(2, RW);
}

static void not_executable(void)
{
    must(mprotect(code, PAGE, RW));
    show();
    must(mprotect(code, PAGE, RX));
}

static void both(void)
{
    flip(2, RW | RX);
    show();
    flip(3, RW | RX);
}

static void left_writable(void)
{
    must(mprotect(code, PAGE, RW));
    must(mprotect(code, PAGE, RW | RX));
    show();
    code[1] = 2;
}

static void half_failed(void)
{
    must(munmap(code + PAGE, PAGE));
    if (mprotect(code, 2UL * PAGE, RW | RX) == 0)
        errx(1, "mprotect passed a hole");
    show();
    code[1] = 2;
}

static void moved_over(void)
{
    memcpy(code + PAGE, (unsigned char[]){0xB8, 2, 0, 0, 0, 0xC3}, 6);
    must(mprotect(code + PAGE, PAGE, RX));
    must(mremap(code + PAGE, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, code) == code ? 0 : -1);
}

static void dropped(void)
{
    must(madvise(code, PAGE, MADV_DONTNEED));
}

static void wiped(void)
{
    must(madvise(code, PAGE, MADV_WIPEONFORK));
    show();
    if (fork() == 0) {
        show();
        _exit(0);
    }
    wait(NULL);
}

static void through_proc(void)
{
    int memory = open("/proc/self/mem", O_RDWR);
    must(memory);
    show();
    must((int)pwrite(memory, "\2", 1, (off_t)code + 1));
}

static void shared(void)
{
    if (fork() == 0) {
        flip(2, RW);
        _exit(0);
    }
    wait(NULL);
}

static long rounds;

/* Changes only the first of many functions. */
static void often(void)
{
    for (long round = 0; round < rounds; round++) {
        flip((char)round, RW);
        for (long i = 0; i < FUNCTIONS; i++) {
            if (((int (*)(void))(code + i * STRIDE))() != (i ? 1 : (unsigned char)round))
                errx(1, "stale code");
        }
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*change)(void);
    } ways[] = {{"flipped", flipped},
                {"not-executable", not_executable},
                {"both", both},
                {"left-writable", left_writable},
                {"half-failed", half_failed},
                {"moved-over", moved_over},
                {"dropped", dropped},
                {"wiped", wiped},
                {"proc", through_proc},
                {"shared", shared},
                {"often", often}};
    size_t way = 0;
    while (argc > 1 && way < sizeof ways / sizeof *ways && strcmp(argv[1], ways[way].name) != 0)
        way++;
    if (argc < 2 || way == sizeof ways / sizeof *ways)
        errx(2, "usage: sealed WAY [ROUNDS]");
    rounds = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    signal(SIGSEGV, on_fault);

    int sharing = ways[way].change == shared ? MAP_SHARED : MAP_PRIVATE;
    caller = mmap(NULL, 3UL * PAGE, RW, sharing | MAP_ANONYMOUS, -1, 0);
    code = caller + PAGE;
    /* xor %eax, %eax; jz code: a jump that is chained, and not chased. */
    memcpy(caller, (unsigned char[]){0x31, 0xC0, 0x0F, 0x84, 0xF8, 0x0F, 0, 0, 0x0F, 0x0B}, 10);
    for (long i = 0; i < FUNCTIONS; i++)
        memcpy(code + i * STRIDE, (unsigned char[]){0xB8, 1, 0, 0, 0, 0xC3}, 6);
    must(mprotect(caller, 2UL * PAGE, RX));
    show();
    show();
    ways[way].change();
    show();
    return 0;
}
