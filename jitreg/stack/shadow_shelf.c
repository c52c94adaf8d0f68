/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The suspended stacks whose memory others use, by age and by seal. */
#include "jitreg/stack/shadow_shelf.h"

JrStack *jr_shelf_find(const JrShelf *shelf, uint64_t seal)
{
    return (JrStack *)(uintptr_t)jr_map_get(&shelf->by_seal, seal);
}

void jr_shelf_put(JrShelf *shelf, const JrAllocator *allocator, JrStack *stack)
{
    JrStack *twin = jr_shelf_find(shelf, stack->seal);
    stack->shelved = (JrShelved){.is_on = true, .older = shelf->newest};
    *(shelf->newest ? &shelf->newest->shelved.newer : &shelf->oldest) = stack;
    shelf->newest = stack;
    shelf->count++;
    if (jr_map_put(&shelf->by_seal, allocator, stack->seal, (uintptr_t)stack) && twin) {
        stack->shelved.older_twin = twin;
        twin->shelved.newer_twin = stack;
    }
}

void jr_shelf_take(JrShelf *shelf, const JrAllocator *allocator, JrStack *stack)
{
    JrShelved at = stack->shelved;
    stack->shelved = (JrShelved){0};
    *(at.newer ? &at.newer->shelved.older : &shelf->newest) = at.older;
    *(at.older ? &at.older->shelved.newer : &shelf->oldest) = at.newer;
    if (at.older_twin)
        at.older_twin->shelved.newer_twin = at.newer_twin;
    if (at.newer_twin) {
        at.newer_twin->shelved.older_twin = at.older_twin;
    } else if (jr_shelf_find(shelf, stack->seal) == stack) {
        jr_map_remove(&shelf->by_seal, stack->seal);
        if (at.older_twin)
            jr_map_put(&shelf->by_seal, allocator, stack->seal, (uintptr_t)at.older_twin);
    }
    if (!--shelf->count)
        jr_map_free(&shelf->by_seal, allocator);
}
