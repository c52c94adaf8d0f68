/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the chain of links that its arguments name: each link calls the next in its own way.
 *
 * Those of chain_links.S have no unwind data. "jit_NAME" is a registered copy of one in anonymous
 * memory, "anon_NAME" a copy with no name, and "elf_NAME" the original. */
#define _GNU_SOURCE
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>
#include <valgrind/jitreg.h>

#include "../scenario.h"

typedef struct Link Link;
struct Link {
    void (*run)(const Link *next);
};

typedef struct {
    const char *name;
    char *start, *end;
} Piece;

extern const Piece pieces[];
void c_jump(const Link *next);

enum {
    STACK_SIZE = 1 << 16,
    STACK_COUNT = 64
};

static const Link *pending;
static const Link *after_throw;
static jmp_buf *catcher;
static char **postponed; /* the names of the links after a c_compile */
static char *code_room;  /* where the next copy goes, or NULL for a new mapping */

#define GO_ON(next) ((next)->run((next) + 1)) /* NOLINT: the last link calls none */

/* Each lies right below the one before, whose frames a careless unwinder would run into. */
static char *new_stack(void)
{
    static _Alignas(16) char stacks[STACK_COUNT][STACK_SIZE];
    static int left = STACK_COUNT;
    return stacks[--left];
}

FUNCTION void c_call(const Link *next)
{
    GO_ON(next);
    WORK();
}

FUNCTION void c_tail(const Link *next)
{
    GO_ON(next);
}

/* Its unwind data needs the frame pointer. */
FUNCTION void c_alloca(const Link *next)
{
    volatile char *room = alloca(200 + (size_t)effect % 2);
    room[0] = 0;
    GO_ON(next);
    WORK();
}

FUNCTION void handler(int number)
{
    GO_ON(pending);
    if (number == SIGSEGV)
        exit(0);
    WORK();
}

static void handle(int number, int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_NODEFER | flags};
    sigaction(number, &action, NULL);
}

FUNCTION void c_signal(const Link *next)
{
    pending = next;
    handle(SIGUSR1, 0);
    raise(SIGUSR1);
    WORK();
}

FUNCTION void c_altstack(const Link *next)
{
    pending = next;
    sigaltstack(&(stack_t){.ss_sp = new_stack(), .ss_size = STACK_SIZE}, NULL);
    handle(SIGUSR1, SA_ONSTACK);
    raise(SIGUSR1);
    WORK();
}

/* The next link must fault. The handler goes on with the one after it. */
FUNCTION void c_guard(const Link *next)
{
    pending = next + 1;
    handle(SIGSEGV, 0);
    GO_ON(next);
    WORK();
}

FUNCTION void c_fibre(const Link *next)
{
    ucontext_t back;
    ucontext_t fibre;
    getcontext(&fibre);
    fibre.uc_stack = (stack_t){.ss_sp = new_stack(), .ss_size = STACK_SIZE};
    fibre.uc_link = &back;
    makecontext(&fibre, (void (*)(void))next->run, 1, next + 1);
    swapcontext(&back, &fibre);
    WORK();
}

FUNCTION void c_thread(const Link *next)
{
    pthread_t thread;
    pthread_create(&thread, NULL, (void *(*)(void *))(void *)next->run, (void *)(next + 1));
    pthread_join(thread, NULL);
}

FUNCTION void c_fork(const Link *next)
{
    if (fork() == 0) {
        GO_ON(next);
        _exit(0);
    }
    wait(NULL);
}

static Link find(const char *name);

static void *compile(void *links)
{
    for (Link *link = links; *postponed; link++)
        *link = find(*postponed++);
    return NULL;
}

/* These three make the links after them only now, when others are running. */
FUNCTION void c_compile(const Link *next)
{
    compile((void *)next);
    GO_ON(next);
    WORK();
}

FUNCTION void c_compile_elsewhere(const Link *next)
{
    pthread_t thread;
    pthread_create(&thread, NULL, compile, (void *)next);
    pthread_join(thread, NULL);
    GO_ON(next);
    WORK();
}

/* It needs "-z execstack". */
FUNCTION void c_compile_on_stack(const Link *next)
{
    _Alignas(16) char room[256];
    code_room = room;
    compile((void *)next);
    GO_ON(next);
    WORK();
}

/* Runs the links up to c_throw, and then those after it, over the remains of the first. */
FUNCTION void c_try(const Link *next)
{
    jmp_buf here;
    catcher = &here;
    if (setjmp(here))
        GO_ON(after_throw);
    else
        GO_ON(next);
    WORK();
}

FUNCTION void c_throw(const Link *next)
{
    after_throw = next;
    longjmp(*catcher, 1);
}

/* For the link "switch", which takes its new stack from the chain. */
static Link stack_top(void)
{
    return (Link){(void (*)(const Link *))(void *)(new_stack() + STACK_SIZE)};
}

FUNCTION void show(const Link *next)
{
    (void)next;
    VALGRIND_PRINTF_BACKTRACE("here\n");
    WORK();
}

FUNCTION void overrun(const Link *next)
{
    (void)next;
    volatile int *volatile cell = malloc(sizeof *cell);
    effect = cell[1]; /* NOLINT: the bug */
    free((void *)cell);
}

static Link copy_of(const Piece *piece, const char *name)
{
    size_t size = (size_t)(piece->end - piece->start);
    int all = PROT_READ | PROT_WRITE | PROT_EXEC;
    char *code = code_room ? code_room : mmap(NULL, size, all, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    code_room = NULL;
    memcpy(code, piece->start, size);
    __builtin___clear_cache(code, code + size);
    if (name)
        VALGRIND_JIT_REGISTER_MAP(name, code, code + size);
    return (Link){(void (*)(const Link *))(void *)code};
}

static Link find(const char *name)
{
    static const struct {
        const char *name;
        void (*run)(const Link *next);
    } compiled[] = {SCENARIO(c_call),
                    SCENARIO(c_tail),
                    SCENARIO(c_alloca),
                    SCENARIO(c_jump),
                    SCENARIO(c_signal),
                    SCENARIO(c_altstack),
                    SCENARIO(c_guard),
                    SCENARIO(c_fibre),
                    SCENARIO(c_thread),
                    SCENARIO(c_try),
                    SCENARIO(c_throw),
                    SCENARIO(show),
                    SCENARIO(overrun),
                    SCENARIO(c_fork),
                    SCENARIO(c_compile),
                    SCENARIO(c_compile_elsewhere),
                    SCENARIO(c_compile_on_stack)};
    for (size_t i = 0; i < sizeof compiled / sizeof *compiled; i++) {
        if (strcmp(name, compiled[i].name) == 0)
            return (Link){compiled[i].run};
    }
    const char *kind = strchr(name, '_');
    for (const Piece *piece = pieces; kind && piece->name; piece++) {
        if (strcmp(kind + 1, piece->name) != 0)
            continue;
        if (name[0] == 'e')
            return (Link){(void (*)(const Link *))(void *)piece->start};
        return copy_of(piece, name[0] == 'j' ? name : NULL);
    }
    fprintf(stderr, "no such link: %s\n", name);
    exit(99);
}

/* A comma ends one chain and begins the next. */
int main(int argc, char **argv)
{
    Link *chain = calloc((size_t)argc * 2, sizeof *chain);
    size_t count = 0;
    arguments = argv;
    for (int i = 1; i <= argc; i++) {
        if (i == argc || strcmp(argv[i], ",") == 0) {
            GO_ON(chain);
            count = 0;
            continue;
        }
        chain[count++] = find(argv[i]);
        if (strstr(argv[i], "_switch"))
            chain[count++] = stack_top();
        if (strstr(argv[i], "c_compile")) {
            postponed = &argv[i + 1];
            i = argc - 1;
        }
    }
    free(chain);
    return 0;
}
