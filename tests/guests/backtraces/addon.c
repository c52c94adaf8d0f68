/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes helper.c a Node addon whose export is a function that sets off the bug. */
#include <stddef.h>

int helper(int now);
int napi_create_function(void *environment, const char *name, size_t length,
                         void *(*function)(void *, void *), void *data, void **result);

static void *from_node(void *environment, void *call)
{
    (void)environment, (void)call;
    helper(1);
    return NULL;
}

void *napi_register_module_v1(void *environment, void *exports)
{
    napi_create_function(environment, "helper", 6, from_node, NULL, &exports);
    return exports;
}
