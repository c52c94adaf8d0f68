/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A library for runtimes to call from generated code. It is also a Node add-on. */
#include <stddef.h>
#include <stdlib.h>
#include <valgrind/valgrind.h>

int probe(void)
{
    return VALGRIND_PRINTF_BACKTRACE("probe\n") >= 0;
}

int overrun(void)
{
    volatile int *block = calloc(4, sizeof *block);
    int value = block[4];
    free((void *)block);
    return value;
}

__attribute__((weak)) int napi_create_function(void *env, const char *name, size_t length,
                                               void *(*function)(void *, void *), void *data,
                                               void **result);

static void *probe_for_node(void *env, void *arguments)
{
    (void)env, (void)arguments;
    probe();
    return NULL;
}

void *napi_register_module_v1(void *env, void *exports)
{
    napi_create_function(env, "probe", 5, probe_for_node, NULL, &exports);
    return exports;
}
