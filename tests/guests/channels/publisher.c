/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Plays a runtime that has never heard of Valgrind, and does what its arguments say.
 *
 * Its code is at a fixed address, so that tests can write its maps and dumps beforehand. In a path,
 * a `#` stands for the process's id. */
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/fsuid.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/jitreg.h>
#include <valgrind/valgrind.h>

#include "../stub.h"

#define CODE ((char *)0x70000000)
#define CODE_SIZE 0x10000
#define IS(word) (strcmp(command, word) == 0)

typedef struct Entry {
    struct Entry *next, *previous;
    const char *bytes;
    uint64_t size;
} Entry;

struct {
    uint32_t version, action;
    Entry *relevant, *first;
} __jit_debug_descriptor = {1, 0, NULL, NULL};

__attribute__((noinline)) void __jit_debug_register_code(void)
{
    __asm__ volatile("" ::: "memory");
}

static char **next;
static int fd = -1;
static int other_fd = -1;
static Entry entries[1000];
static char *volatile block;
static volatile char sink;

static void trace(void)
{
    VALGRIND_PRINTF_BACKTRACE("trace\n");
}

static void overrun(void)
{
    block = calloc(1, 8);
    sink = block[8];
    free(block);
}

static void leak(void)
{
    block = malloc(24);
    block = NULL;
}

static long number(void)
{
    return strtol(*next++, NULL, 0);
}

static const char *path(void)
{
    char *word = *next++;
    char *mark = strchr(word, '#');
    if (mark)
        assert(asprintf(&word, "%.*s%d%s", (int)(mark - word), word, getpid(), mark + 1) > 0);
    return word;
}

static struct iovec contents(void)
{
    struct stat status;
    int from = open(*next++, O_RDONLY);
    assert(fstat(from, &status) == 0);
    void *bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, from, 0);
    close(from);
    return (struct iovec){bytes, status.st_size};
}

static void map_code(int sharing)
{
    assert(mmap(CODE, CODE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
                sharing | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == CODE);
}

static int handle_file(const char *command)
{
    if (IS("create") || IS("append") || IS("update")) {
        int flags = IS("create") ? O_TRUNC : IS("append") ? O_APPEND : 0;
        fd = open(path(), O_RDWR | O_CREAT | flags, 0600);
    } else if (IS("write")) {
        const char *text = *next++;
        assert(write(fd, text, strlen(text)) >= 0);
    } else if (IS("copy")) {
        struct iovec bytes = contents();
        assert(writev(fd, &bytes, 1) >= 0);
    } else if (IS("announce")) {
        assert(mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0) != MAP_FAILED);
    } else if (IS("rewind")) {
        lseek(fd, 0, SEEK_SET);
    } else if (IS("dup")) {
        fd = dup(fd);
    } else if (IS("swap")) {
        int was = fd;
        fd = other_fd;
        other_fd = was;
    } else if (IS("owner")) {
        setfsuid(number());
    } else if (IS("close")) {
        close(fd);
    } else if (IS("unlink")) {
        unlink(path());
    } else if (IS("rename")) {
        const char *from = path();
        assert(rename(from, path()) == 0);
    } else {
        return 0;
    }
    return 1;
}

static int handle_gdb(const char *command)
{
    if (!IS("link") && !IS("unlist") && !IS("point") && !IS("notify"))
        return 0;
    if (IS("notify")) {
        __jit_debug_register_code();
        return 1;
    }
    Entry *entry = &entries[number()];
    if (IS("point")) {
        entry->next = (Entry *)number();
    } else if (IS("link")) {
        struct iovec bytes = contents();
        *entry = (Entry){__jit_debug_descriptor.first, NULL, bytes.iov_base, bytes.iov_len};
        __jit_debug_descriptor.first = entry;
        if (entry->next)
            entry->next->previous = entry;
    } else {
        *(entry->previous ? &entry->previous->next : &__jit_debug_descriptor.first) = entry->next;
        if (entry->next)
            entry->next->previous = entry->previous;
    }
    __jit_debug_descriptor.action = IS("unlist") ? 2 : 1;
    __jit_debug_descriptor.relevant = entry;
    return 1;
}

static int handle_code(const char *command)
{
    if (IS("unmap")) {
        munmap(CODE, CODE_SIZE);
    } else if (IS("map")) {
        assert(mmap(CODE, CODE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == CODE);
    } else if (IS("register")) {
        const char *name = *next++;
        VALGRIND_JIT_REGISTER_MAP(name, CODE, CODE + number());
    } else if (IS("load")) {
        struct iovec bytes = contents();
        memcpy(CODE, bytes.iov_base, bytes.iov_len);
        __builtin___clear_cache(CODE, CODE + bytes.iov_len);
    } else if (IS("call")) {
        void (*function)(long) = (void (*)(long))(void *)(CODE + number());
        function(number());
    } else {
        return 0;
    }
    return 1;
}

static void perform(const char *command)
{
    if (IS("trace") || IS("overrun") || IS("leak")) {
        char *stub = CODE + number();
        stub_emit(stub);
        STUB_CALL(stub, IS("trace") ? trace : IS("leak") ? leak : overrun);
    } else if (IS("remap") || IS("share")) {
        map_code(IS("share") ? MAP_SHARED : MAP_PRIVATE);
    } else if (IS("shell")) {
        assert(system(path()) == 0);
    } else if (IS("fork")) {
        /* The child goes on as far as `exit`, and then the parent from there. */
        if (fork() > 0) {
            wait(NULL);
            while (strcmp(*next++, "exit") != 0)
                continue;
        }
    } else if (IS("exit")) {
        exit(0);
    } else {
        assert(handle_file(command) || handle_gdb(command) || handle_code(command));
    }
}

static void print_pid(void)
{
    printf("%d\n", getpid());
}

int main(int argc, char **argv)
{
    atexit(print_pid);
    map_code(MAP_PRIVATE);
    for (next = argv + 1; next < argv + argc;)
        perform(*next++);
    return 0;
}
