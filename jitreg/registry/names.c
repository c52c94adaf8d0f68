/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A hash set of counted strings, with linear probing. Slots carry the hash, so that neither a
 * search nor growth touches other names: in a large set each of those would be a cache miss. */
#include "jitreg/registry/names.h"

#include "jitreg/base/bytes.h"

enum {
    NAMES_FIRST_CAPACITY = 64,
    NAMES_SLOTS_PER_LINE = 5
};

typedef struct {
    uint32_t holders;
    char text[];
} Name;

struct __attribute__((packed)) JrNameSlot {
    Name *name; /* NULL in an empty slot */
    uint32_t hash;
};

static size_t name_size(size_t length)
{
    return sizeof(Name) + length + 1;
}

static bool name_is(const Name *name, const char *text)
{
    size_t i = 0;
    while (text[i] && name->text[i] == text[i])
        i++;
    return name->text[i] == text[i];
}

static size_t names_home(const JrNames *names, uint32_t hash)
{
    return (uint64_t)hash * names->capacity >> 32;
}

static size_t names_after(const JrNames *names, size_t index)
{
    return index + 1 == names->capacity ? 0 : index + 1;
}

/* Steps from one slot forward to another, around the end if need be. */
static size_t names_distance(const JrNames *names, size_t from, size_t to)
{
    return to >= from ? to - from : to + names->capacity - from;
}

/* By half, not double, to keep an entry's cost low just after growth too. */
static bool names_grow(JrNames *names, const JrAllocator *allocator)
{
    JrNames grown = *names;
    grown.capacity = names->capacity ? names->capacity / 2 * 3 : NAMES_FIRST_CAPACITY;
    grown.slots = jr_alloc(allocator, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < names->capacity; i++) {
        if (!names->slots[i].name)
            continue;
        size_t index = names_home(&grown, names->slots[i].hash);
        while (grown.slots[index].name)
            index = names_after(&grown, index);
        grown.slots[index] = names->slots[i];
    }
    jr_free(allocator, names->slots);
    *names = grown;
    return true;
}

void jr_names_prefetch(const JrNames *names, const char *text, size_t length)
{
    if (names->capacity == 0)
        return;
    size_t index = names_home(names, (uint32_t)jr_hash(text, length));
    /* Or GCC finds the function to have no effect, and drops the calls of it. */
    __asm__ volatile("");
    __builtin_prefetch(&names->slots[index]);
    /* A search often runs on into the next cache line. */
    if (index + NAMES_SLOTS_PER_LINE < names->capacity)
        __builtin_prefetch(&names->slots[index + NAMES_SLOTS_PER_LINE]);
}

const char *jr_names_hold(JrNames *names, JrPool *pool, const char *text, size_t length)
{
    if (names->count >= names->capacity / 5 * 4 && !names_grow(names, pool->allocator))
        return NULL;

    uint32_t hash = (uint32_t)jr_hash(text, length);
    size_t index = names_home(names, hash);
    for (; names->slots[index].name; index = names_after(names, index)) {
        Name *name = names->slots[index].name;
        if (names->slots[index].hash == hash && name_is(name, text)) {
            name->holders++;
            return name->text;
        }
    }
    Name *name = jr_pool_take(pool, name_size(length));
    if (!name)
        return NULL;
    name->holders = 1;
    jr_copy(name->text, text, length + 1);
    names->slots[index] = (JrNameSlot){name, hash};
    names->count++;
    return name->text;
}

/* Empties a slot, pulling back each later name that a search would otherwise no longer reach. */
static void names_vacate(JrNames *names, size_t hole)
{
    for (size_t i = names_after(names, hole); names->slots[i].name; i = names_after(names, i)) {
        size_t home = names_home(names, names->slots[i].hash);
        if (names_distance(names, home, i) >= names_distance(names, hole, i)) {
            names->slots[hole] = names->slots[i];
            hole = i;
        }
    }
    names->slots[hole].name = NULL;
    names->count--;
}

void jr_names_release(JrNames *names, JrPool *pool, const char *text)
{
    size_t length = jr_length(text);
    size_t index = names_home(names, (uint32_t)jr_hash(text, length));
    while (names->slots[index].name->text != text)
        index = names_after(names, index);
    Name *name = names->slots[index].name;
    if (--name->holders > 0)
        return;
    names_vacate(names, index);
    jr_pool_give(pool, name, name_size(length));
}

void jr_names_free(JrNames *names, JrPool *pool)
{
    for (size_t i = 0; i < names->capacity; i++) {
        Name *name = names->slots[i].name;
        if (name)
            jr_pool_give(pool, name, name_size(jr_length(name->text)));
    }
    jr_free(pool->allocator, names->slots);
    *names = (JrNames){0};
}
