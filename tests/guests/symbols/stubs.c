/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Changes what lies behind calls through the PLT. Built without PIE, where the address of a
 * library's function is that of its stub. */
#include <assert.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include "../scenario.h"

FUNCTION int mock(void)
{
    return -7;
}

FUNCTION void ask(void)
{
    puts(getpagesize() == -7 ? "mock" : "real");
}

FUNCTION void warm(void)
{
    for (int i = 0; i < 3; i++)
        ask();
}

static void patch_with(int discards)
{
    char *stub = (char *)getpagesize;
    char saved[5];
    char jump[sizeof saved] = {(char)0xe9};
    int32_t distance = (int32_t)((char *)mock - (stub + sizeof jump));
    memcpy(jump + 1, &distance, sizeof distance);
    memcpy(saved, stub, sizeof saved);
    warm();
    char *page = (char *)((uintptr_t)stub & -4096);
    assert(mprotect(page, 4096, PROT_READ | PROT_WRITE | PROT_EXEC) == 0);
    for (int i = 0; i < 2; i++) {
        memcpy(stub, i ? saved : jump, sizeof jump);
        if (discards)
            VALGRIND_DISCARD_TRANSLATIONS(stub, sizeof jump);
        warm();
    }
}

FUNCTION void patch(void)
{
    patch_with(1);
}

FUNCTION void patch_silently(void)
{
    patch_with(0);
}

FUNCTION void warm_twice(void)
{
    warm();
    warm();
    WORK();
}

/* Arguments: how often, and the plugins to take in turn. */
FUNCTION void reload(void)
{
    for (int i = 0; i < atoi(arguments[2]); i++) {
        void *plugin = dlopen(arguments[3 + i % 2], RTLD_NOW);
        assert(plugin);
        ((void (*)(void))dlsym(plugin, "dependent_entry"))();
        dlclose(plugin);
    }
}

MAIN(SCENARIO(patch), SCENARIO(patch_silently), SCENARIO(warm_twice), SCENARIO(reload))
