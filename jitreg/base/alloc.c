/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The allocator that pure modules are given, and growable arrays on top of it. */
#include "jitreg/base/alloc.h"

#include <stdint.h>

#include "jitreg/base/bytes.h"

void *jr_alloc(const JrAllocator *allocator, size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX)
        return NULL;
    void *block = allocator->allocate(allocator->context, size ? size : 1);
    if (block)
        jr_zero(block, size);
    return block;
}

void jr_free(const JrAllocator *allocator, void *block)
{
    if (block)
        allocator->release(allocator->context, block);
}

char *jr_copy_text(const JrAllocator *allocator, const char *text, size_t size)
{
    char *copy = size < SIZE_MAX ? jr_alloc(allocator, size + 1, 1) : NULL;
    if (copy)
        jr_copy(copy, text, size);
    return copy;
}

bool jr_grow(const JrAllocator *allocator, void *items, size_t *capacity, size_t needed,
             size_t item_size)
{
    if (needed <= *capacity)
        return true;
    size_t room = *capacity + *capacity / 2 + 4;
    if (room < needed)
        room = needed;
    void *grown = jr_alloc(allocator, room, item_size);
    if (!grown)
        return false;
    void *old;
    jr_copy(&old, items, sizeof old);
    jr_copy(grown, old, *capacity * item_size);
    jr_free(allocator, old);
    jr_copy(items, &grown, sizeof grown);
    *capacity = room;
    return true;
}
