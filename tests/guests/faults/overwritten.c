/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes code over a private mapping of a file, in the way that its argument names. Prints what
 * three versions return, and the %rbx that a handler sees when a fourth faults. For amd64. */
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    WRITABLE = PROT_READ | PROT_WRITE,
    RUNNABLE = PROT_READ | PROT_EXEC
};

__asm__(".pushsection .text; .balign 4096; spare_text: .skip 4096; .popsection");
extern char spare_text[];

static char *page;
static int while_written, while_run;

static int try_code(const char *code, size_t size)
{
    static bool is_open;
    if (!is_open)
        assert(mprotect(page, PAGE, while_written) == 0);
    memcpy(page, code, size);
    is_open = while_run == while_written;
    if (!is_open)
        assert(mprotect(page, PAGE, while_run) == 0);
    return ((int (*)(void *))(void *)page)(NULL);
}

static void on_fault(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info;
#if defined(__x86_64__)
    dprintf(STDOUT_FILENO, "%lld", ((ucontext_t *)context)->uc_mcontext.gregs[REG_RBX]);
#endif
    _exit(0);
}

int main(int argc, char **argv)
{
    assert(argc == 2);
    const char *way = argv[1];
    bool stays_runnable = strcmp(way, "text") == 0 || strcmp(way, "text-left-writable") == 0;
    while_written = stays_runnable ? WRITABLE | RUNNABLE : WRITABLE;
    while_run = strcmp(way, "text-left-writable") == 0 ? while_written : RUNNABLE;
    page = spare_text;
    if (!strstr(way, "text")) {
        bool is_zero = strcmp(way, "zero") == 0;
        int fd = open(is_zero ? "/dev/zero" : "blank", O_RDWR | (is_zero ? 0 : O_CREAT), 0600);
        assert(is_zero || ftruncate(fd, PAGE) == 0);
        page = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE, fd, 0);
    }
    /* mov $value,%eax; ret */
    for (char value = 1; value <= 3; value++)
        dprintf(STDOUT_FILENO, "%d ", try_code((char[]){'\xb8', value, 0, 0, 0, '\xc3'}, 6));
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    /* mov $7,%ebx; mov (%rdi),%eax; mov $8,%ebx; ret */
    static const char faulty[] = "\xbb\7\0\0\0\x8b\x07\xbb\10\0\0\0\xc3";
    return try_code(faulty, sizeof faulty);
}
