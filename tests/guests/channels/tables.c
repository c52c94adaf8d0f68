/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Plays a JIT that publishes lines and unwind data as its arguments say, and prints each request's
 * result. Its code comes from files, and lives in anonymous memory at a fixed address. */
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/jitreg.h>

#define REGION ((char *)0x20000000)
#define IS(word) (strcmp(command, word) == 0)

enum {
    REGION_SIZE = 1 << 20
};

void __register_frame(void *frames);
void __deregister_frame(void *frames);

struct Object {
    struct Object *next, *previous;
    const char *bytes;
    uint64_t size;
};

struct {
    uint32_t version, action;
    struct Object *relevant, *first;
} __jit_debug_descriptor = {1, 0, NULL, NULL};

__attribute__((noinline)) void __jit_debug_register_code(void)
{
    __asm__ volatile("");
}

static char **next;
static char file[REGION_SIZE];
static void *volatile block;

static void trace(void)
{
    VALGRIND_PRINTF_BACKTRACE("trace\n");
}

static void leak(void)
{
    block = malloc(24);
    block = NULL;
}

static void idle(void)
{
}

static uintptr_t number(void)
{
    return strtoull(*next++, NULL, 0);
}

static size_t read_file(char *to)
{
    int fd = open(*next++, O_RDONLY);
    ssize_t size = read(fd, to, REGION_SIZE / 2);
    assert(size > 0 && close(fd) == 0);
    return (size_t)size;
}

static void map_region(void)
{
    assert(mmap(REGION, REGION_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == REGION);
}

static void call(uintptr_t function, void (*callee)(void))
{
    __builtin___clear_cache(REGION, REGION + REGION_SIZE);
    ((int (*)(void (*)(void), unsigned long))function)(callee, 8);
}

/* In a child, calls a function with an illegal instruction planted on its way. */
static void trap(uintptr_t function, char *at)
{
    if (fork() > 0) {
        wait(NULL);
        return;
    }
#ifdef __x86_64__
    at[0] = 0x0f;
    at[1] = 0x0b;
#else
    memset(at, 0, 4);
#endif
    call(function, idle);
    _exit(0);
}

static void tell_gdb(int is_new)
{
    static struct Object object = {.bytes = file};
    if (is_new)
        object.size = read_file(file);
    __jit_debug_descriptor.action = is_new ? 1 : 2;
    __jit_debug_descriptor.relevant = &object;
    __jit_debug_descriptor.first = is_new ? &object : NULL;
    __jit_debug_register_code();
}

static void append_to_jitdump(void)
{
    static int dump = -1;
    if (dump < 0) {
        char path[32];
        snprintf(path, sizeof path, "jit-%d.dump", getpid());
        dump = open(path, O_RDWR | O_CREAT | O_TRUNC, 0600);
        assert(mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, dump, 0) != MAP_FAILED);
    }
    size_t size = read_file(file);
    assert(write(dump, file, size) == (ssize_t)size);
}

/* Gives -1 if it is no request. */
static int request(const char *command)
{
    if (!IS("name") && !IS("unname") && !IS("move") && !IS("line") && !IS("unwind") &&
        !IS("inline"))
        return -1;
    uintptr_t first = number();
    if (IS("unname"))
        return VALGRIND_JIT_UNREGISTER_MAP(NULL, first);
    uintptr_t second = number();
    if (IS("move"))
        return VALGRIND_JIT_MOVE_MAP(first, second);
    if (IS("unwind"))
        return VALGRIND_JIT_REGISTER_UNWIND(first, second);
    const char *text = *next++;
    if (IS("name"))
        return VALGRIND_JIT_REGISTER_MAP(text, first, second);
    if (IS("inline")) {
        const char *path = *next++;
        return VALGRIND_JIT_REGISTER_INLINE(first, second, strcmp(text, "NULL") ? text : NULL,
                                            strcmp(path, "NULL") ? path : NULL, (int)number());
    }
    int line = (int)number();
    return VALGRIND_JIT_REGISTER_LINE(first, second, strcmp(text, "NULL") ? text : NULL, line);
}

static void perform(const char *command)
{
    if (IS("load")) {
        read_file((char *)number());
    } else if (IS("trace") || IS("leak") || IS("run")) {
        call(number(), IS("trace") ? trace : IS("leak") ? leak : idle);
    } else if (IS("trap")) {
        uintptr_t function = number();
        trap(function, (char *)number());
    } else if (IS("register-frame") || IS("deregister-frame")) {
        (IS("register-frame") ? __register_frame : __deregister_frame)((void *)number());
    } else if (IS("gdb") || IS("ungdb")) {
        tell_gdb(IS("gdb"));
    } else if (IS("jitdump")) {
        append_to_jitdump();
    } else {
        assert(IS("remap"));
        map_region();
    }
}

int main(int argc, char **argv)
{
    map_region();
    for (next = argv + 1; next < argv + argc;) {
        const char *command = *next++;
        int accepted = request(command);
        if (accepted < 0)
            perform(command);
        else
            assert(write(1, accepted ? "1" : "0", 1) == 1);
    }
    return 0;
}
