/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Generated code that is named late, renamed, and entered by running on from the code before it. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/jitreg.h>

/* The first part sets the argument to 5, and the second gives its argument plus 1. */
#if defined(__x86_64__)
static const unsigned char code[] = {0xBF, 5, 0, 0, 0, 0xFF, 0xC7, 0x89, 0xF8, 0xC3};
#define SECOND 5
#else
static const unsigned code[] = {0x528000A0, 0x11000400, 0xD65F03C0};
#define SECOND 4
#endif

static void call(char *at, int argument)
{
    printf("%d\n", ((int (*)(int))(void *)at)(argument));
}

static void name_late(const char *start, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "w");
    fprintf(map, "%lx %zx late\n", (unsigned long)start, size);
    fclose(map);
    unlink(path);
}

int main(void)
{
    char *first =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *second = first + SECOND;
    memcpy(first, code, sizeof code);
    __builtin___clear_cache(first, first + sizeof code);
    call(second, 10);
    name_late(second, sizeof code - SECOND);
    call(second, 20);
    VALGRIND_JIT_REGISTER_MAP("other", second, first + sizeof code);
    call(second, 30);
    VALGRIND_JIT_REGISTER_MAP("second", second, first + sizeof code);
    call(second, 40);
    VALGRIND_JIT_REGISTER_MAP("first", first, second);
    call(first, 50);
    return 0;
}
