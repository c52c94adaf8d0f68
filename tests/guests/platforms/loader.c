/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loads an object's text as a JIT would, names it, and prints a backtrace from below it. Then it
 * does the same with fresh memory at that address, and no name.
 *
 * Usage: loader OBJECT requests|perf-map|jitdump|gdb|unwind-request|unwind-call */
#include <assert.h>
#include <fcntl.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <valgrind/jitreg.h>

enum {
    ROOM = 1 << 16
};

struct Entry {
    struct Entry *next, *previous;
    const char *bytes;
    uint64_t size;
};

struct {
    uint32_t version, action;
    struct Entry *relevant, *first;
} __jit_debug_descriptor = {.version = 1};

void __jit_debug_register_code(void);
void __register_frame(void *frames);

/* It uses a global, so that ppc64le gives it two entries. */
__attribute__((noinline)) void __jit_debug_register_code(void)
{
    __asm__ volatile("" : : "r"(__jit_debug_descriptor.action) : "memory");
}

static _Alignas(8) char object[ROOM];
static size_t object_size;

static ElfW(Shdr) * section(const char *name)
{
    const ElfW(Ehdr) *header = (const void *)object;
    ElfW(Shdr) *sections = (void *)(object + header->e_shoff);
    const char *names = object + sections[header->e_shstrndx].sh_offset;
    while (strcmp(names + sections->sh_name, name) != 0)
        sections++;
    return sections;
}

static void by_perf_map(const char *code, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "w");
    assert(map);
    fprintf(map, "%lx %zx generated\n", (unsigned long)code, size);
    fclose(map);
    unlink(path);
}

/* Only its mapping tells that a file of this name is a jitdump. */
static void by_jitdump(const char *code, size_t size)
{
    static const char name[] = "generated";
    const uint32_t header[10] = {0x4A695444, 1, sizeof header, 0, 0, getpid()};
    const struct {
        uint32_t id, size;
        uint64_t time;
        uint32_t pid, tid;
        uint64_t mapped_at, start, code_size, index;
    } load = {0,
              sizeof load + sizeof name + size,
              1,
              getpid(),
              getpid(),
              (uintptr_t)code,
              (uintptr_t)code,
              size,
              1};
    FILE *dump = fopen("jit-code.dump", "w+");
    assert(dump);
    fwrite(header, sizeof header, 1, dump);
    fflush(dump);
    assert(mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0) != MAP_FAILED);
    fwrite(&load, sizeof load, 1, dump);
    fwrite(name, sizeof name, 1, dump);
    fwrite(code, size, 1, dump);
    fclose(dump);
}

static void by_gdb(const char *code)
{
    static struct Entry entry;
    section(".text")->sh_addr = (uintptr_t)code;
    entry = (struct Entry){.bytes = object, .size = object_size};
    __jit_debug_descriptor.first = __jit_debug_descriptor.relevant = &entry;
    __jit_debug_descriptor.action = 1;
    __jit_debug_register_code();
}

static void offer_unwind_data(int by_request)
{
    static _Alignas(8) char frames[ROOM];
    const ElfW(Shdr) *found = section(".eh_frame");
    memcpy(frames, object + found->sh_offset, found->sh_size);
    if (by_request)
        printf("accepted: %d\n", VALGRIND_JIT_REGISTER_UNWIND(frames, found->sh_size));
    else
        __register_frame(frames);
}

static void report(void)
{
    VALGRIND_PRINTF_BACKTRACE("backtrace\n");
}

static char *load(char *at)
{
    const ElfW(Shdr) *text = section(".text");
    char *code = mmap(at, ROOM, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);
    assert(code != MAP_FAILED);
    memcpy(code, object + text->sh_offset, text->sh_size);
    __builtin___clear_cache(code, code + text->sh_size);
    return code;
}

int main(int argc, char **argv)
{
    assert(argc == 3);
    FILE *file = fopen(argv[1], "r");
    assert(file);
    object_size = fread(object, 1, sizeof object, file);
    fclose(file);
    char *code = load(NULL);
    size_t size = section(".text")->sh_size;

    if (strcmp(argv[2], "requests") == 0) {
        VALGRIND_JIT_REGISTER_MAP("generated", code, code + size);
        VALGRIND_JIT_REGISTER_LINE(code, code + size, "script.js", 42);
    } else if (strcmp(argv[2], "perf-map") == 0) {
        by_perf_map(code, size);
    } else if (strcmp(argv[2], "jitdump") == 0) {
        by_jitdump(code, size);
    } else if (strcmp(argv[2], "gdb") == 0) {
        by_gdb(code);
    } else {
        offer_unwind_data(strcmp(argv[2], "unwind-request") == 0);
    }
    ((void (*)(void (*)(void)))code)(report);
    munmap(code, ROOM);
    ((void (*)(void (*)(void)))load(code))(report);
    return 0;
}
