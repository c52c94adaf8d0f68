/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Assembles one kind of function, and brings it to its place in many ways. Each is named after its
 * way and its number of additions. Two emitters write the same addition, so that a writer in the
 * wrong place shows. */
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/jitreg.h>

#define APART __attribute__((noinline, noipa))
#define ALL (PROT_READ | PROT_WRITE | PROT_EXEC)

enum {
    ROOM = 16384
};

typedef struct {
    uint8_t *start;
    size_t size;
} Code;

static APART void put(Code *code, uint64_t bytes, int count)
{
    for (int i = 0; i < count; i++)
        code->start[code->size++] = (uint8_t)(bytes >> 8 * i);
}

#ifdef __x86_64__
#define CONSTANT 0x07b8, 5 /* mov eax, 7 */
#define ADD 0x01c083, 3    /* add eax, 1 */
#define RETURN 0xc3, 1
#else
#define CONSTANT 0x528000e0, 4 /* mov w0, 7 */
#define ADD 0x11000400, 4      /* add w0, w0, 1 */
#define RETURN 0xd65f03c0, 4
#endif

#define EMITTER(name, instruction)                                                                 \
    static APART void name(Code *code)                                                             \
    {                                                                                              \
        put(code, instruction);                                                                    \
    }
EMITTER(emit_constant, CONSTANT)
EMITTER(emit_add, ADD)
EMITTER(emit_increment, ADD)
EMITTER(emit_return, RETURN)

static APART size_t compile(void *start, int additions)
{
    Code code = {start, 0};
    emit_constant(&code);
    for (int i = 0; i < additions; i++)
        (i % 3 ? emit_add : emit_increment)(&code);
    emit_return(&code);
    return code.size;
}

static uint8_t *map(int flags, int fd)
{
    uint8_t *start = mmap(NULL, ROOM, ALL, flags | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0);
    assert(start != MAP_FAILED);
    return start;
}

static int new_file(void)
{
    int fd = memfd_create("code", 0);
    assert(fd >= 0 && ftruncate(fd, ROOM) == 0);
    return fd;
}

static void run(const char *way, int additions, uint8_t *start, size_t size)
{
    char name[64];
    snprintf(name, sizeof name, "%s %d", way, additions);
    __builtin___clear_cache((char *)start, (char *)start + size);
    VALGRIND_JIT_REGISTER_MAP(name, start, start + size);
    printf("%s = %d\n", name, ((int (*)(void))start)());
    VALGRIND_JIT_UNREGISTER_MAP(name, start);
}

static APART void by_memcpy(uint8_t *to, const uint8_t *from, size_t size)
{
    memcpy(to, from, size);
}

static APART void by_bytes(uint8_t *to, const uint8_t *from, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = from[i];
        to[i] = byte;
    }
}

static APART void by_bytes_backwards(uint8_t *to, const uint8_t *from, size_t size)
{
    while (size--)
        to[size] = from[size];
}

static APART void by_words(uint8_t *to, const uint8_t *from, size_t size)
{
    for (size_t i = 0; i < size; i += 8)
        memcpy(to + i, from + i, 8);
}

static APART void by_blocks(uint8_t *to, const uint8_t *from, size_t size)
{
    for (size_t i = 0; i < size; i += 77)
        memcpy(to + i, from + i, 77);
}

static APART void by_string(uint8_t *to, const uint8_t *from, size_t size)
{
#ifdef __x86_64__
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
#else
    memmove(to, from, size);
#endif
}

#define COPY(way) (run(#way, n, to, (size = compile(buffer, n), way(to, buffer, size), size)))

static void copy(int n)
{
    uint8_t buffer[ROOM];
    size_t size = 0;
    uint8_t *to = map(MAP_PRIVATE, -1) + 4092;
    COPY(by_memcpy), to += 1024;
    COPY(by_bytes), to += 1024;
    COPY(by_bytes_backwards), to += 1024;
    COPY(by_words), to += 1024;
    COPY(by_blocks), to += 1024;
    COPY(by_string);
    for (int shift = -12; shift <= 12; shift += 24) {
        uint8_t *from = map(MAP_PRIVATE, -1) + 64;
        size = compile(from, n);
        run(shift < 0 ? "down" : "up", n, memmove(from + shift / (n < 4 ? 3 : 1), from, size),
            size);
    }
}

static void move_memory(int n)
{
    uint8_t *buffer = malloc(256);
    void *neighbour = malloc(256);
    size_t size = compile(buffer, n);
    buffer = realloc(realloc(buffer, 1 << 20), 64 << 20);
    run("realloc", n, memcpy(map(MAP_PRIVATE, -1), buffer, size), size);
    free(buffer);
    free(neighbour);

    uint8_t *old = map(MAP_PRIVATE, -1);
    compile(old, n);
    run("mremap", n, mremap(old, ROOM, ROOM, MREMAP_MAYMOVE | MREMAP_FIXED, map(MAP_PRIVATE, -1)),
        size);
}

static void share(int n)
{
    int fd = new_file();
    uint8_t *view = mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_SHARED, fd, 4096);
    size_t size = compile(map(MAP_SHARED, fd) + 4096, n);
    run("second_view", n, view, size);

    uint8_t *first = map(MAP_SHARED, fd = new_file());
    compile(first, n);
    munmap(first, ROOM);
    run("later_view", n, map(MAP_SHARED, fd), size);

    int id = shmget(IPC_PRIVATE, ROOM, 0700);
    compile(shmat(id, NULL, 0), n);
    view = shmat(id, NULL, SHM_RDONLY);
    shmctl(id, IPC_RMID, NULL);
    run("system_v", n, memcpy(map(MAP_PRIVATE, -1), view, size), size);
}

static void write_unseen(int n)
{
    uint8_t buffer[256];
    ssize_t size = (ssize_t)compile(buffer, n);
    int fd = new_file();
    assert(write(fd, buffer, size) == size);
    run("unknown_file", n, map(MAP_PRIVATE, fd), size);
    run("unknown_copy_of_file", n, memcpy(map(MAP_PRIVATE, -1), map(MAP_PRIVATE, fd), size), size);

    uint8_t *start = map(MAP_PRIVATE, -1);
    compile(start, n);
    assert(pread(fd, start, size, 0) == size);
    run("unknown_kernel", n, start, size);

    start = memset(map(MAP_SHARED, -1), 0xee, ROOM);
    if (fork() == 0)
        _exit(!compile(start, n));
    wait(NULL);
    run("unknown_process", n, start, size);
}

/* The first two change only the second byte of the first instruction. */
static APART void patch(uint8_t *start)
{
    start[1] = 1;
}

static APART void patch_atomically(uint64_t *start)
{
    __atomic_store_n(start, *start ^ 0x200, __ATOMIC_RELEASE);
}

static void change(int n)
{
    uint8_t *start = map(MAP_PRIVATE, -1);
    size_t size = compile(start, n);
    patch(start);
    run("patched", n, memcpy(start + 1024, start, size), size);

    compile(start, n);
    patch_atomically((uint64_t *)start);
    run("atomic", n, start, size);

    /* The same name, place and bytes as before, from another stack. */
    for (int i = 0; i < 2; i++) {
        Code code = {start, 0};
        emit_constant(&code);
        (i ? emit_add : emit_increment)(&code);
        emit_return(&code);
        run("again", 1, start, code.size);
    }
}

static APART void parse(uint32_t *node)
{
    *node = 7;
}

static APART void emit_field(Code *code, const uint32_t *node)
{
#ifdef __x86_64__
    code->start[code->size++] = 0xb8;
    memcpy(code->start + code->size, node, 4);
#else
    uint32_t word = 0x52800000 | *node << 5;
    memcpy(code->start + code->size, &word, 4);
#endif
    code->size += 4;
}

static APART void emit_template(Code *code)
{
#ifdef __x86_64__
    static const uint8_t template[] = {0x83, 0xc0, 0x01, 0xc3};
#else
    static const uint32_t template[] = {0x11000400, 0xd65f03c0};
#endif
    by_memcpy(code->start + code->size, (const uint8_t *)template, sizeof template);
    code->size += sizeof template;
}

static void *in_thread(void *start)
{
    return (void *)compile(start, 5);
}

int main(void)
{
    static const int sizes[] = {0, 1, 2, 5, 12, 30, 70, 200};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        copy(sizes[i]);
    move_memory(30);
    share(5);
    write_unseen(5);
    change(2);

    uint32_t *node = malloc(sizeof *node);
    Code code = {map(MAP_PRIVATE, -1), 0};
    parse(node);
    emit_field(&code, node);
    emit_template(&code);
    run("field", 1, code.start, code.size);

    pthread_t thread;
    void *size = NULL;
    pthread_create(&thread, NULL, in_thread, code.start);
    pthread_join(thread, &size);
    run("thread", 5, code.start, (size_t)size);
    return 0;
}
