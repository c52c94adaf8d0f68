/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Plays a JIT that does what its arguments say, and prints each request's result.
 *
 * Code lives in a region of two pages, at offsets given as numbers. `trace` and its kin write a
 * stub at the offset and call a helper through it. `repeat N ...` does the rest N times. */
#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/jitreg.h>
#include <valgrind/memcheck.h>

#include "stub.h"

#define RWX (PROT_READ | PROT_WRITE | PROT_EXEC)
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)
#define IS(word) (strcmp(command, word) == 0)

static char **next;
static size_t page;
static char *code, *writable;
static char *volatile block;
static volatile char sink;

static void trace(void)
{
    VALGRIND_PRINTF_BACKTRACE("trace\n");
}

static void overrun(void)
{
    static char *small;
    small = small ? small : calloc(1, 8);
    sink = small[8];
}

static void allocate(void)
{
    block = malloc(24);
}

static void release(void)
{
    free(block);
}

static void use_block(void)
{
    if (block && *block)
        sink = 1;
}

static char *address(void)
{
    return code + strtol(*next++, NULL, 0);
}

static void say(int accepted)
{
    printf("%d", accepted);
    fflush(stdout);
}

static void set_region(void *region)
{
    assert(region != MAP_FAILED);
    code = writable = region;
}

/* A name that is unusable in the way that `command` says. */
static const char *bad_name(const char *command)
{
    if (IS("null"))
        return NULL;
    if (IS("wild"))
        return (const char *)UINTPTR_MAX;
    if (IS("truncated"))
        return mmap(NULL, page, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, ANONYMOUS, -1, 0);
    memset(pages, 'x', page);
    mprotect(pages + page, page, PROT_NONE);
    return IS("unterminated") ? pages + page - 8 : pages + page;
}

static int do_request(const char *command)
{
    if (IS("register") || IS("register-bad")) {
        char *copy = strdup(*next++);
        char *start = address();
        char *end = address();
        say(VALGRIND_JIT_REGISTER_MAP(IS("register") ? copy : bad_name(copy), start, end));
        memset(copy, '#', strlen(copy));
        free(copy);
    } else if (IS("register-elf")) {
        say(VALGRIND_JIT_REGISTER_MAP("impostor", trace, (uintptr_t)trace + 200));
    } else if (IS("unregister")) {
        say(VALGRIND_JIT_UNREGISTER_MAP(NULL, address()));
    } else if (IS("move")) {
        char *from = address();
        say(VALGRIND_JIT_MOVE_MAP(from, address()));
    } else if (IS("monitor")) { /* any %p in it stands for the given offset's address */
        char line[100];
        const char *format = *next++;
        snprintf(line, sizeof line, format, (void *)address());
        say(VALGRIND_MONITOR_COMMAND(line) != 0);
    } else if (IS("mark")) {
        say(JITREG_MARK("mark"));
    } else {
        return 0;
    }
    return 1;
}

static void map_file(int dual)
{
    int file = dual ? memfd_create("code", 0) : open("code.bin", O_RDWR | O_CREAT, 0600);
    assert(ftruncate(file, 2 * page) == 0);
    set_region(mmap(NULL, 2 * page, PROT_READ | PROT_EXEC, MAP_SHARED, file, 0));
    writable = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

/* Calls `allocate` through a library, and makes the page of its code the region. */
static void allocate_in_library(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    char *function = dlsym(library, "call_back");
    STUB_CALL(function, allocate);
    dlclose(library);
    code = function - (uintptr_t)function % page;
}

static int do_memory(const char *command)
{
    if (IS("map")) { /* without MAP_FIXED, which would itself retire names */
        char *wanted = code;
        set_region(mmap(wanted, page, RWX, ANONYMOUS, -1, 0));
        assert(code == wanted);
    } else if (IS("map-fixed")) {
        set_region(mmap(code, page, RWX, ANONYMOUS | MAP_FIXED, -1, 0));
    } else if (IS("map-file") || IS("map-dual")) {
        map_file(IS("map-dual"));
    } else if (IS("munmap")) {
        assert(munmap(code, page) == 0);
    } else if (IS("mprotect")) {
        assert(mprotect(code, page, PROT_NONE) == 0 && mprotect(code, page, RWX) == 0);
    } else if (IS("mremap-grow")) { /* the second page is in the way, so this moves */
        assert(mremap(code, page, 8 * page, MREMAP_MAYMOVE) != MAP_FAILED);
    } else if (IS("mremap-away") || IS("mremap-onto")) {
        char *other = mmap(NULL, page, RWX, ANONYMOUS, -1, 0);
        char *to = IS("mremap-away") ? other : code;
        assert(mremap(to == code ? other : code, page, page, MREMAP_MAYMOVE | MREMAP_FIXED, to) ==
               to);
    } else if (IS("mremap-shrink")) {
        assert(mremap(code, 2 * page, page, 0) == code);
        code += page;
    } else if (IS("shmat")) {
        int id = shmget(IPC_PRIVATE, page, 0700);
        set_region(shmat(id, NULL, 0));
        shmctl(id, IPC_RMID, NULL);
    } else if (IS("shmdt")) {
        assert(shmdt(code) == 0);
    } else if (IS("brk-grow")) {
        set_region(sbrk(page));
    } else if (IS("brk-shrink")) {
        assert(brk(code) == 0);
    } else if (IS("library")) {
        allocate_in_library(*next++);
    } else {
        return 0;
    }
    return 1;
}

static void do_process(const char *command)
{
    if (IS("fork")) { /* the child goes first */
        if (fork() > 0)
            wait(NULL);
    } else if (IS("exec")) { /* the rest of the script runs in the new program */
        next[-1] = program_invocation_name;
        execv(next[-1], next - 1);
        abort();
    } else if (IS("await")) { /* a line on standard input */
        printf("%p\n", (void *)code);
        fflush(stdout);
        getchar();
    } else if (IS("blank")) { /* overwrites a stub with its own last instruction, a return */
        memcpy(writable + (address() - code), STUB_RETURN, sizeof *STUB_RETURN);
    } else if (IS("call")) {
        STUB_CALL(address(), trace);
    } else if (IS("lose")) {
        block = NULL;
    } else {
        assert(IS("use"));
        use_block();
    }
}

static void perform(const char *command)
{
    Callee callee = IS("trace")      ? trace
                    : IS("overrun")  ? overrun
                    : IS("allocate") ? allocate
                    : IS("release")  ? release
                                     : NULL;
    if (callee) {
        char *at = address();
        stub_emit(writable + (at - code));
        STUB_CALL(at, callee);
    } else if (!do_request(command) && !do_memory(command)) {
        do_process(command);
    }
}

int main(int argc, char **argv)
{
    char **again = NULL;
    long rounds = 0;
    page = (size_t)getpagesize();
    set_region(mmap(NULL, 2 * page, RWX, ANONYMOUS, -1, 0));
    for (next = argv + 1; next < argv + argc;) {
        const char *command = *next++;
        if (IS("repeat")) {
            rounds = atol(*next++);
            again = next;
        } else {
            perform(command);
        }
        if (next == argv + argc && --rounds > 0)
            next = again;
    }
    return 0;
}
