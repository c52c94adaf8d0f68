/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A hash table from 64-bit keys to non-zero values, with linear probing. */
#include "jitreg/base/map.h"

#include "jitreg/base/bytes.h"

/* The key's slot, or the empty one where it belongs. */
static JrMapSlot *map_probe(const JrMap *map, uint64_t key)
{
    size_t mask = map->capacity - 1;
    size_t i = jr_mix(key) & mask;
    while (map->slots[i].value && map->slots[i].key != key)
        i = (i + 1) & mask;
    return &map->slots[i];
}

uint64_t jr_map_get(const JrMap *map, uint64_t key)
{
    return map->count ? map_probe(map, key)->value : 0;
}

static bool map_double(JrMap *map, const JrAllocator *allocator)
{
    JrMap grown = {.capacity = map->capacity ? map->capacity * 2 : 16, .count = map->count};
    grown.slots = jr_alloc(allocator, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].value)
            *map_probe(&grown, map->slots[i].key) = map->slots[i];
    }
    jr_free(allocator, map->slots);
    *map = grown;
    return true;
}

bool jr_map_put(JrMap *map, const JrAllocator *allocator, uint64_t key, uint64_t value)
{
    bool crowded = map->count >= map->capacity - map->capacity / 4;
    if (crowded && !jr_map_get(map, key) && !map_double(map, allocator))
        return false;
    JrMapSlot *slot = map_probe(map, key);
    map->count += !slot->value;
    *slot = (JrMapSlot){key, value};
    return true;
}

uint64_t jr_map_remove(JrMap *map, uint64_t key)
{
    uint64_t value = jr_map_get(map, key);
    if (!value)
        return 0;
    /* Pull back each later item of the run that may sit in the hole, so probes need no tombstones.
     */
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(map_probe(map, key) - map->slots);
    for (size_t i = (hole + 1) & mask; map->slots[i].value; i = (i + 1) & mask) {
        size_t home = jr_mix(map->slots[i].key) & mask;
        if (((i - home) & mask) >= ((i - hole) & mask)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    }
    map->slots[hole].value = 0;
    map->count--;
    return value;
}

void jr_map_free(JrMap *map, const JrAllocator *allocator)
{
    jr_free(allocator, map->slots);
    *map = (JrMap){0};
}
