/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A hash table from 64-bit keys to non-zero 64-bit values, such as indexes plus one or pointers.
 * Operations take constant time on average, and an item costs 21 to 43 bytes. */
#ifndef JITREG_BASE_MAP_H
#define JITREG_BASE_MAP_H

#include <stdint.h>

#include "jitreg/base/alloc.h"

typedef struct {
    uint64_t key;
    uint64_t value; /* 0 in an empty slot */
} JrMapSlot;

/* All zeros is an empty map. To visit every item, walk `slots` up to `capacity`. */
typedef struct {
    JrMapSlot *slots;
    size_t capacity;
    size_t count;
} JrMap;

/* 0 when the key is absent. */
uint64_t jr_map_get(const JrMap *map, uint64_t key);

/* Adds or replaces. False, with the map unchanged, when memory runs out. */
bool jr_map_put(JrMap *map, const JrAllocator *allocator, uint64_t key, uint64_t value);

/* Gives the value that was removed, or 0. */
uint64_t jr_map_remove(JrMap *map, uint64_t key);

/* Leaves an empty map. */
void jr_map_free(JrMap *map, const JrAllocator *allocator);

#endif
