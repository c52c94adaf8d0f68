/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Prints the %rbx that a handler sees when generated code faults, which is 7. For amd64. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void on_fault(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info;
#if defined(__x86_64__)
    dprintf(STDOUT_FILENO, "%lld", ((ucontext_t *)context)->uc_mcontext.gregs[REG_RBX]);
#endif
    _exit(0);
}

int main(void)
{
    /* mov $7,%ebx; mov (%rdi),%eax; mov $8,%ebx; ret */
    static const char code[] = "\xbb\7\0\0\0\x8b\x07\xbb\10\0\0\0\xc3";
    void *page =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(page, code, sizeof code);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    return ((int (*)(void *))page)(NULL);
}
