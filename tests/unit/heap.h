/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What every unit test needs: cmocka, seeded random numbers, and a heap that counts and can fail.
 */
#ifndef TESTS_UNIT_HEAP_H
#define TESTS_UNIT_HEAP_H

#include <malloc.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "jitreg/base/alloc.h"
#include "jitreg/base/bytes.h"

typedef struct {
    JrAllocator allocator;
    size_t bytes;   /* in use */
    size_t fail_in; /* the allocation that fails, counting from 1; 0 for none, or once it has */
} Heap;

static inline void *heap_allocate(void *context, size_t size)
{
    Heap *heap = context;
    if (heap->fail_in && --heap->fail_in == 0)
        return NULL;
    void *block = malloc(size);
    heap->bytes += malloc_usable_size(block);
    return block;
}

static inline void heap_release(void *context, void *block)
{
    ((Heap *)context)->bytes -= malloc_usable_size(block);
    free(block);
}

static inline void heap_init(Heap *heap, size_t fail_in)
{
    *heap = (Heap){{heap_allocate, heap_release, heap}, 0, fail_in};
}

static inline uint64_t random_below(uint64_t *seed, uint64_t bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (*seed >> 33) % bound;
}

#endif
