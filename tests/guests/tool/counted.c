/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Code whose instructions run a known number of times, both in place and as generated copies. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <valgrind/jitreg.h>
#include <valgrind/valgrind.h>

#include "../scenario.h"
#include "../stub.h"

/* Counts n down. The third instruction skips the fourth unless n is a multiple of 4, and the sixth
 * reads `*word`. */
int kernel(long n, const int *word);
extern const char kernel_patched[], kernel_resume[], kernel_end[];

#if defined(__x86_64__)
#define PC(context) ((ucontext_t *)(context))->uc_mcontext.gregs[REG_RIP]
#define PATCH(at) ((at)[2] ^= 2)
#define KERNEL_HEAD "xor %eax, %eax; 1: test $3, %dil; jnz 2f\n"
#define KERNEL_MIDDLE "add $1, %eax; 2: add $2, %eax; add (%rsi), %eax; add $4, %eax; nop\n"
#define KERNEL_TAIL "dec %rdi; jnz 1b; ret\n"
#else
#define PC(context) ((ucontext_t *)(context))->uc_mcontext.pc
#define PATCH(at) ((at)[1] ^= 8)
#define KERNEL_HEAD "mov w2, 0; 1: tst x0, 3; b.ne 2f\n"
#define KERNEL_MIDDLE "add w2, w2, 1; 2: add w2, w2, 2; ldr w3, [x1]; add w2, w2, w3; nop\n"
#define KERNEL_TAIL "subs x0, x0, 1; b.ne 1b; ret\n"
#endif

__asm__(".globl kernel, kernel_patched, kernel_resume, kernel_end\n"
        ".pushsection .text\n.p2align 4\n.type kernel, %function\nkernel:\n" KERNEL_HEAD
        "kernel_patched:\n" KERNEL_MIDDLE "kernel_resume:\n" KERNEL_TAIL
        "kernel_end:\n.size kernel, . - kernel\n.popsection");

#define OFFSET(label) ((label) - (const char *)kernel)
#define SIZE OFFSET(kernel_end)

static const int zero;

static char *page(int protection)
{
    return mmap(NULL, 4096, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static char *emit(char *at)
{
    at = at ? at : page(PROT_READ | PROT_WRITE | PROT_EXEC);
    memcpy(at, (const void *)kernel, SIZE);
    __builtin___clear_cache(at, at + SIZE);
    return at;
}

static void patch(char *code)
{
    PATCH(code + OFFSET(kernel_patched));
    __builtin___clear_cache(code, code + SIZE);
}

FUNCTION void run(const char *code, long n, const int *word)
{
    ((int (*)(long, const int *))(const void *)code)(n, word);
    WORK();
}

static void describe(const char *name, char *code, int line)
{
    VALGRIND_JIT_REGISTER_MAP(name, code, code + SIZE);
    VALGRIND_JIT_REGISTER_LINE(code, code + OFFSET(kernel_resume), "k.src", line);
    VALGRIND_JIT_REGISTER_LINE(code + OFFSET(kernel_resume), code + SIZE, "k.src", line + 1);
    VALGRIND_JIT_REGISTER_INLINE(code + OFFSET(kernel_patched), code + SIZE, "outer", "o.src",
                                 line);
    VALGRIND_JIT_REGISTER_INLINE(code + OFFSET(kernel_resume), code + SIZE, "inner", "i.src", line);
}

/* As the second argument says. */
static char *chosen_code(void)
{
    if (strcmp(arguments[2], "kernel") == 0)
        return (char *)kernel;
    char *code = emit(NULL);
    describe("copy", code, 10);
    return code;
}

FUNCTION void loops(void)
{
    run(chosen_code(), 1000, &zero);
}

static char *faulting;
static char *guarded;

static void skip_the_rest(int signal, siginfo_t *info, void *context)
{
    static int faults;
    (void)signal, (void)info;
    PC(context) = (long)faulting + OFFSET(kernel_resume);
    if (++faults == 10)
        mprotect(guarded, 4096, PROT_READ);
}

static void handle(int signal, void (*handler)(int, siginfo_t *, void *))
{
    sigaction(signal, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, NULL);
}

FUNCTION void faults(void)
{
    handle(SIGSEGV, skip_the_rest);
    run(faulting = chosen_code(), 1000, (const int *)(guarded = page(PROT_NONE)));
}

FUNCTION void crashes(void)
{
    char *code = chosen_code();
    run(code, 1000, &zero);
    run(code, 4, (const int *)page(PROT_NONE));
}

FUNCTION void first(void)
{
    WORK();
}

FUNCTION void second(void)
{
    WORK();
}

#if defined(__x86_64__)
int divide(int by);
void fill(char *to, long unused, long also_unused, long count);
extern const char divide_resume[];
__asm__(".pushsection .text\n.type divide, @function\n"
        "divide: mov $7, %eax; xor %edx, %edx; div %edi; add $1, %eax; add (%rsp), %eax\n"
        "divide_resume: ret\n.size divide, . - divide\n.type fill, @function\n"
        "fill: xor %eax, %eax; rep stosb; ret\n.size fill, . - fill\n.popsection");

/* With a symbol of no size, it looks like a linker's. */
Callee stub_slot;
void through_stub(void);
__asm__(".pushsection .text\nthrough_stub: jmp *stub_slot(%rip)\n.popsection");

static void skip_division(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info;
    PC(context) = (long)divide_resume;
}

FUNCTION void amd64(void)
{
    char buffer[100];
    handle(SIGFPE, skip_division);
    for (int i = 0; i < 30; i++) {
        divide(i % 3);
        fill(buffer, 0, 0, i);
        stub_slot = i % 3 ? first : second;
        through_stub();
        WORK();
    }
}
#else
FUNCTION void amd64(void)
{
}
#endif

FUNCTION void patches(void)
{
    char *code = emit(NULL);
    describe("copy", code, 10);
    for (int i = 0; i < atoi(arguments[2]); i++) {
        run(code, i % 2 ? 40 : 400, &zero);
        patch(code);
    }
}

FUNCTION void replaces(void)
{
    char *code = emit(NULL);
    describe("copy", code, 10);
    run(code, 400, &zero);
    if (strcmp(arguments[2], "unregistered") == 0)
        VALGRIND_JIT_UNREGISTER_MAP("copy", code);
    patch(code);
    describe("copy", code, 20);
    run(code, 40, &zero);
    VALGRIND_JIT_MOVE_MAP(code, emit(code + 256));
    memset(code, 0, SIZE);
    run(code + 256, 4, &zero);
    munmap(code, 4096);
}

FUNCTION void comes_back(void)
{
    char *code = emit(NULL);
    for (int i = 0; i < 400; i++) {
        describe("copy", code, i < 398 ? 10 : 20);
        run(code, i % 2 ? 4 : 40, &zero);
        if (i % 4 < 2)
            VALGRIND_JIT_UNREGISTER_MAP("copy", code);
        patch(code);
    }
}

static void write_map(const char *code)
{
    FILE *map = fopen("late.map", "w");
    fprintf(map, "%lx %lx copy\n", (unsigned long)code, (unsigned long)SIZE);
    fclose(map);
}

FUNCTION void named_late(void)
{
    char *code = emit(NULL);
    run(code, 400, &zero);
    if (strcmp(arguments[2], "request") == 0)
        describe("copy", code, 10);
    run(code, 600, &zero);
    if (strcmp(arguments[2], "map") == 0)
        JITREG_SNAPSHOT("before the name");
    if (strcmp(arguments[2], "gone") == 0)
        munmap(code, 4096);
    if (strcmp(arguments[2], "other") == 0) {
        patch(code);
        describe("copy", code, 10);
    } else if (strcmp(arguments[2], "request") != 0) {
        write_map(code);
    }
}

/* Two codes take turns at one address. Only the last copy has a name. */
FUNCTION void comes_unnamed(void)
{
    char *code = page(PROT_NONE);
    for (long left = 2 * strtol(arguments[2], NULL, 10); left >= 0; left--) {
        emit(mmap(code, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
        if (left % 2)
            patch(code);
        if (!left)
            describe("copy", code, 10);
        run(code, left % 2 ? 40 : 4, &zero);
        munmap(code, 4096);
    }
}

FUNCTION void passes_on(void)
{
    second();
}

FUNCTION void calls(void)
{
    char *code = page(PROT_READ | PROT_WRITE | PROT_EXEC);
    stub_emit(code);
    VALGRIND_JIT_REGISTER_MAP("stub", code, code + sizeof stub_code);
    for (int i = 0; i < 100; i++) {
        STUB_CALL(code, i % 10 ? first : passes_on);
        effect = getppid();
    }
    effect = getuid();
}

/* The caller's code stays while that of its callee is replaced. */
FUNCTION void calls_anew(void)
{
    char *caller = page(PROT_READ | PROT_WRITE | PROT_EXEC);
#if defined(__x86_64__)
    memcpy(caller, "\xe8\xfb\x00\x00\x00\xc3", 6);
#else
    memcpy(caller, (const unsigned[]){0xa9bf7bfd, 0x9400003f, 0xa8c17bfd, 0xd65f03c0}, 16);
#endif
    __builtin___clear_cache(caller, caller + 16);
    VALGRIND_JIT_REGISTER_MAP("caller", caller, caller + 16);
    for (int i = 0; i < 5; i++) {
        if (i == 0 || i == 2)
            describe(i ? "new" : "old", emit(caller + 256), 10);
        run(caller, 4, &zero);
    }
}

FUNCTION void *work(void *rounds)
{
    run((const char *)kernel, (long)rounds, &zero);
    return NULL;
}

FUNCTION void threads(void)
{
    for (long i = 1; i <= atoi(arguments[2]); i += 2) {
        pthread_t pair[2];
        pthread_create(&pair[0], NULL, work, (void *)(atol(arguments[3]) * i));
        pthread_create(&pair[1], NULL, work, (void *)(atol(arguments[3]) * (i + 1)));
        pthread_join(pair[0], NULL);
        pthread_join(pair[1], NULL);
    }
}

FUNCTION void switches(void)
{
    work((void *)4);
    JITREG_START();
    work((void *)40);
    JITREG_SNAPSHOT("half");
    JITREG_STOP();
    work((void *)400);
    JITREG_START();
    kernel(4000, &zero);
}

FUNCTION void loads(void)
{
    for (char **path = arguments + 2; *path; path++) {
        void *library = dlopen(*path, RTLD_NOW);
        ((Callee)dlsym(library, "entry"))();
        dlclose(library);
    }
}

INLINED void inner(void)
{
    WORK(); /* line of inner */
}

INLINED void outer(void)
{
    inner(); /* line of outer */
}

FUNCTION void inlines(void)
{
    outer(); /* line of inlines */
}

MAIN(SCENARIO(loops), SCENARIO(faults), SCENARIO(crashes), SCENARIO(amd64), SCENARIO(patches),
     SCENARIO(replaces), SCENARIO(comes_back), SCENARIO(named_late), SCENARIO(calls),
     SCENARIO(calls_anew), SCENARIO(threads), SCENARIO(switches), SCENARIO(loads),
     SCENARIO(inlines), SCENARIO(comes_unnamed))
