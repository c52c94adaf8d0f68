/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rewrites 32-bit code in a shared file, and then reads a register at a fault in that code. */
#define _GNU_SOURCE
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

/* REG_ECX, which the linter would not find in the headers of its own machine. */
enum {
    SAVED_ECX = 10
};

static void on_fault(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info;
    printf("ecx %d\n", ((ucontext_t *)context)->uc_mcontext.gregs[SAVED_ECX]);
    fflush(stdout);
    _exit(0);
}

int main(void)
{
    FILE *file = fopen("code", "w+");
    assert(file && ftruncate(fileno(file), 4096) == 0);
    char *view = mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, fileno(file), 0);
    char *code = mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_SHARED, fileno(file), 0);
    assert(view != MAP_FAILED && code != MAP_FAILED);
    for (char n = 1; n <= 2; n++) {
        memcpy(view, (char[]){'\xb8', n, 0, 0, 0, '\xc3'}, 6); /* mov $n,%eax; ret */
        printf("eax %d\n", ((int (*)(void))code)());
    }
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    /* mov $7,%ecx; mov 0,%eax; xor %ecx,%ecx; ret */
    static const char faulting[] = "\xb9\x07\0\0\0\xa1\0\0\0\0\x31\xc9\xc3";
    memcpy(view + 64, faulting, sizeof faulting);
    ((void (*)(void))(code + 64))();
    return 1;
}
