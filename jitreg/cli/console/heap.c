/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The reader's memory. */
#include "jitreg/cli/console/heap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void *checked(void *block)
{
    if (!block)
        jr_fail("out of memory; --depth, --function or --time-range would need less");
    return block;
}

static void *allocate(void *context, size_t size)
{
    (void)context;
    return checked(malloc(size));
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

const JrAllocator jr_heap = {allocate, release, NULL};

char *jr_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(size < 0 ? NULL : text);
}
