/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Slabs cut into objects, with a list of unused ones for each size. */
#include "jitreg/registry/pool.h"

enum {
    POOL_SLAB_SIZE = 32 * 1024
};

struct JrPoolLink {
    JrPoolLink *next;
};

/* Lies before an object that came straight from the allocator. */
struct JrPoolLarge {
    JrPoolLarge *next;
    JrPoolLarge **link; /* what points to this one */
};

static void *pool_take_large(JrPool *pool, size_t size)
{
    JrPoolLarge *large = pool->allocator->allocate(pool->allocator->context, sizeof *large + size);
    if (!large)
        return NULL;
    *large = (JrPoolLarge){pool->large, &pool->large};
    if (large->next)
        large->next->link = &large->next;
    pool->large = large;
    return large + 1;
}

static void pool_give_large(JrPool *pool, JrPoolLarge *large)
{
    *large->link = large->next;
    if (large->next)
        large->next->link = large->link;
    jr_free(pool->allocator, large);
}

static size_t pool_grains(size_t size)
{
    return (size + JR_POOL_GRAIN - 1) / JR_POOL_GRAIN;
}

void *jr_pool_take(JrPool *pool, size_t size)
{
    const JrAllocator *allocator = pool->allocator;
    if (size > JR_POOL_LARGEST)
        return pool_take_large(pool, size);

    size_t grains = pool_grains(size);
    JrPoolLink *object = pool->unused[grains];
    if (object) {
        pool->unused[grains] = object->next;
        return object;
    }
    if (pool->room < grains * JR_POOL_GRAIN) {
        JrPoolLink *slab = allocator->allocate(allocator->context, POOL_SLAB_SIZE);
        if (!slab)
            return NULL;
        slab->next = pool->slabs;
        pool->slabs = slab;
        pool->room = POOL_SLAB_SIZE - JR_POOL_GRAIN;
    }
    char *bytes = (char *)pool->slabs + POOL_SLAB_SIZE - pool->room;
    pool->room -= grains * JR_POOL_GRAIN;
    return bytes;
}

void jr_pool_give(JrPool *pool, void *object, size_t size)
{
    if (size > JR_POOL_LARGEST) {
        pool_give_large(pool, (JrPoolLarge *)object - 1);
        return;
    }
    JrPoolLink *link = object;
    link->next = pool->unused[pool_grains(size)];
    pool->unused[pool_grains(size)] = link;
}

void jr_pool_free(JrPool *pool)
{
    while (pool->large) {
        JrPoolLarge *large = pool->large;
        pool->large = large->next;
        jr_free(pool->allocator, large);
    }
    while (pool->slabs) {
        JrPoolLink *slab = pool->slabs;
        pool->slabs = slab->next;
        jr_free(pool->allocator, slab);
    }
    *pool = (JrPool){.allocator = pool->allocator};
}
