/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counting what we take from the core's arena. */
#include "jitreg/core/host/heap.h"

#include "pub_core_mallocfree.h"

static SizeT heap_bytes;

static void *heap_allocate(void *context, size_t size)
{
    (void)context;
    void *block = VG_(arena_malloc)(VG_AR_CORE, "jitreg.core", size);
    heap_bytes += VG_(arena_malloc_usable_size)(VG_AR_CORE, block);
    return block;
}

static void heap_release(void *context, void *block)
{
    (void)context;
    heap_bytes -= VG_(arena_malloc_usable_size)(VG_AR_CORE, block);
    VG_(arena_free)(VG_AR_CORE, block);
}

SizeT jr_heap_bytes_in_use(void)
{
    return heap_bytes;
}

const JrAllocator jr_core_allocator = {heap_allocate, heap_release, NULL};
