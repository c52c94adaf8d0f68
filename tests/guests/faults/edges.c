/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Usage: edges CASE. Traps that the random programs do not make. For amd64. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    PAGE = 4096
};

static unsigned char *pages;

/* Returns 42 from the code that trapped, with SIGUSR1 blocked. */
static void on_trap(int signal, siginfo_t *info, void *opaque)
{
    ucontext_t *context = opaque;
    greg_t *registers = context->uc_mcontext.gregs;
    printf("signal %d, code %d, at %lld\n", signal, info->si_code,
           registers[REG_RIP] - (greg_t)pages);
    registers[REG_RIP] = *(greg_t *)registers[REG_RSP];
    registers[REG_RSP] += 8;
    registers[REG_RAX] = 42;
    sigaddset(&context->uc_sigmask, SIGUSR1);
}

/* Runs `code` at the very end of the first page. */
static void run(const char *code, int second_page)
{
    unsigned char *start = pages + PAGE - strlen(code);
    memcpy(start, code, strlen(code) + 1);
    pages[PAGE] = 0xC3;
    mprotect(pages + PAGE, PAGE, second_page);
    long *undefined = malloc(sizeof *undefined);
    long result = ((long (*)(long *))start)(undefined);
    free(undefined);
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    printf("result %ld, blocked %d\n", result, sigismember(&mask, SIGUSR1));
}

int main(int argc, char **argv)
{
    struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGILL, &action, NULL);
    pages = mmap(NULL, 2UL * PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS,
                 -1, 0);
    const char *name = argc > 1 ? argv[1] : "";
    if (strcmp(name, "ud2") == 0)
        run("\x48\x8b\x07\x0f\x0b", PROT_NONE); /* mov (%rdi), %rax; ud2 */
    else if (strcmp(name, "last-byte") == 0)
        run("\x6a\x07\x58\xc3", PROT_NONE); /* push $7; pop %rax; ret */
    else if (strcmp(name, "cut-off") == 0)
        run("\xeb\x01\x90\x90\xb8\x01", PROT_NONE); /* jmp; nop; nop; half of a mov */
    else
        run("\x31\xc0\x90", strcmp(name, "into-data") == 0 ? PROT_READ : PROT_NONE);
    return 0;
}
