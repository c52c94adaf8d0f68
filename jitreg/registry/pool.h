/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Small objects without a header each. Valgrind's allocator adds more to a block than an entry
 * takes. Freed objects are reused for others of their size. */
#ifndef JITREG_REGISTRY_POOL_H
#define JITREG_REGISTRY_POOL_H

#include "jitreg/base/alloc.h"

enum {
    JR_POOL_GRAIN = 8,
    JR_POOL_LARGEST = 512 /* anything larger goes straight to the allocator */
};

typedef struct JrPoolLink JrPoolLink;
typedef struct JrPoolLarge JrPoolLarge;

/* All zeros, with `allocator` set, is an empty pool. It must then stay at its address. */
typedef struct {
    const JrAllocator *allocator;
    JrPoolLarge *large;
    JrPoolLink *slabs;
    size_t room; /* unused bytes in the newest slab */
    JrPoolLink *unused[JR_POOL_LARGEST / JR_POOL_GRAIN + 1];
} JrPool;

/* `size` uninitialised bytes, at least 1, aligned to JR_POOL_GRAIN; or NULL. */
void *jr_pool_take(JrPool *pool, size_t size);

/* `size` is the one the object was taken with. */
void jr_pool_give(JrPool *pool, void *object, size_t size);

/* Frees every object, given back or not. */
void jr_pool_free(JrPool *pool);

#endif
