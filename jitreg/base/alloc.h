/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The allocator that pure modules are given, and growable arrays on top of it. */
#ifndef JITREG_BASE_ALLOC_H
#define JITREG_BASE_ALLOC_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    /* Gives `size` bytes aligned for any type, or NULL. `size` is never 0. */
    void *(*allocate)(void *context, size_t size);
    /* `block` is never NULL. */
    void (*release)(void *context, void *block);
    void *context;
} JrAllocator;

/* Zero-filled room for `count` items, or NULL when memory runs out or the size overflows. */
void *jr_alloc(const JrAllocator *allocator, size_t count, size_t item_size);

/* Accepts NULL. */
void jr_free(const JrAllocator *allocator, void *block);

/* A copy of `size` bytes with a NUL after them, or NULL. */
char *jr_copy_text(const JrAllocator *allocator, const char *text, size_t size);

/* Makes room for `needed` items in an array. `items` is the address of the array's pointer, which
 * is NULL while `*capacity` is 0. New room is zero-filled and growth is geometric. On failure the
 * array is unchanged. */
bool jr_grow(const JrAllocator *allocator, void *items, size_t *capacity, size_t needed,
             size_t item_size);

/* jr_grow for a typed pointer and its capacity, both lvalues. */
#define JR_RESERVE(allocator, array, capacity, needed)                                             \
    ((needed) <= (capacity) ||                                                                     \
     jr_grow((allocator), &(array), &(capacity), (needed), sizeof(__typeof__(*(array)))))

#endif
