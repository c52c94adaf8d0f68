/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A set of byte strings that only grows. */
#include "jitreg/base/strings.h"

#include "jitreg/base/bytes.h"

/* Strings with one hash take successive keys. Leaves `*key` at the match or at a free key. */
static uint32_t strings_probe(const JrStrings *strings, const char *text, size_t size,
                              uint64_t *key)
{
    for (*key = jr_hash(text, size);; ++*key) {
        uint32_t id = (uint32_t)jr_map_get(&strings->by_hash, *key);
        if (!id)
            return 0;
        const JrString *item = &strings->items[id - 1];
        if (item->size == size && jr_equal(item->text, text, size))
            return id;
    }
}

uint32_t jr_strings_find(const JrStrings *strings, const char *text, size_t size)
{
    uint64_t key;
    return strings_probe(strings, text, size, &key);
}

uint32_t jr_strings_add(JrStrings *strings, const JrAllocator *allocator, const char *text,
                        size_t size)
{
    uint64_t key;
    uint32_t id = strings_probe(strings, text, size, &key);
    if (id)
        return id;
    if (strings->count == UINT32_MAX ||
        !JR_RESERVE(allocator, strings->items, strings->capacity, strings->count + 1))
        return 0;
    char *copy = jr_copy_text(allocator, text, size);
    if (!copy || !jr_map_put(&strings->by_hash, allocator, key, strings->count + 1)) {
        jr_free(allocator, copy);
        return 0;
    }
    strings->items[strings->count++] = (JrString){copy, size};
    return (uint32_t)strings->count;
}

void jr_strings_free(JrStrings *strings, const JrAllocator *allocator)
{
    for (size_t i = 0; i < strings->count; i++)
        jr_free(allocator, strings->items[i].text);
    jr_free(allocator, strings->items);
    jr_map_free(&strings->by_hash, allocator);
    *strings = (JrStrings){0};
}
