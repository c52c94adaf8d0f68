/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs code that is in no file's text, for reasons other than a JIT's. */
#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "../scenario.h"

enum {
    PAGE = 4096
};

void own_page(void);

__asm__(".pushsection .text\n .p2align 12\n"
        ".globl own_page\n .type own_page, %function\n"
        "own_page: ret\n .size own_page, . - own_page\n"
        ".p2align 12\n .popsection");

static char *map_page(void *at)
{
    return mmap(at, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
                MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);
}

/* The ways in which programs move their text onto huge pages. */
static void move_text(char way)
{
    char *copy = memcpy(map_page(NULL), (void *)own_page, PAGE);
    if (way == 'u')
        munmap((void *)own_page, PAGE);
    if (way == 'r')
        assert(mremap(copy, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, own_page) == own_page);
    else
        memcpy(map_page((void *)own_page), copy, PAGE);
    /* Valgrind would follow a direct call without starting a block there. */
    void (*volatile function)(void) = own_page;
    function();
}

FUNCTION void huge_pages(void)
{
    move_text(arguments[2][0]);
}

FUNCTION void wild_call(void)
{
    ((void (*)(void))0x12340)();
    WORK();
}

/* Loads the library that the argument names, and then generates code itself. */
FUNCTION void beside(void)
{
    assert(dlopen(arguments[2], RTLD_NOW));
    ((void (*)(void))memcpy(map_page(NULL), (void *)own_page, PAGE))();
}

MAIN(SCENARIO(huge_pages), SCENARIO(wild_call), SCENARIO(beside))
