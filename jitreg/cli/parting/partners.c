/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/cli/parting/partners.h"

#include <stdlib.h>

#include "jitreg/cli/console/heap.h"

static int compare_numbers(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* The threads without a partner, each below its name if that counts, sorted and ended by all ones.
 */
static uint64_t *list_single(const JrPartners *partners, bool is_new, bool by_name)
{
    const JrMap *names = &partners->names[is_new];
    uint64_t *list = jr_alloc(&jr_heap, names->count + 1, sizeof *list);
    size_t count = 0;
    for (size_t i = 0; i < names->capacity; i++) {
        JrMapSlot slot = names->slots[i];
        if (slot.value && !jr_map_get(&partners->partners[is_new], slot.key))
            list[count++] = (by_name ? slot.value << 32 : 0) | slot.key;
    }
    qsort(list, count, sizeof *list, compare_numbers);
    list[count] = UINT64_MAX;
    return list;
}

static void pair(JrPartners *partners, bool by_name)
{
    uint64_t *old = list_single(partners, false, by_name);
    uint64_t *new = list_single(partners, true, by_name);
    for (const uint64_t *a = old, *b = new; *a != UINT64_MAX &&*b != UINT64_MAX;) {
        if (*a >> 32 < *b >> 32) {
            a++;
        } else if (*a >> 32 > *b >> 32) {
            b++;
        } else {
            jr_map_put(&partners->partners[false], &jr_heap, (uint32_t)*a, (uint32_t)*b + 1);
            jr_map_put(&partners->partners[true], &jr_heap, (uint32_t)*b, (uint32_t)*a + 1);
            a++, b++;
        }
    }
    free(old);
    free(new);
}

void jr_partners_add(JrPartners *partners, const JrTrace *trace, bool is_new)
{
    for (size_t i = 0; i < trace->thread_ids.capacity; i++) {
        JrMapSlot slot = trace->thread_ids.slots[i];
        if (slot.value && slot.key <= JR_THREADS_MAX)
            jr_map_put(&partners->names[is_new], &jr_heap, slot.key,
                       jr_map_get(&trace->thread_names, slot.key) + 1);
    }
    if (is_new) {
        pair(partners, true);
        pair(partners, false);
    }
}

uint32_t jr_partners_find(const JrPartners *partners, uint32_t thread, bool is_new)
{
    uint64_t partner = jr_map_get(&partners->partners[is_new], thread);
    if (partner)
        return (uint32_t)partner - 1;
    return jr_map_get(&partners->partners[!is_new], thread) ? JR_NO_PARTNER : thread;
}

uint32_t jr_partners_name(const JrPartners *partners, uint32_t thread, bool is_new)
{
    uint64_t name = jr_map_get(&partners->names[is_new], thread);
    return name ? (uint32_t)name - 1 : 0;
}

void jr_partners_free(JrPartners *partners)
{
    for (size_t side = 0; side < JR_COUNT(partners->names); side++) {
        jr_map_free(&partners->names[side], &jr_heap);
        jr_map_free(&partners->partners[side], &jr_heap);
    }
}
