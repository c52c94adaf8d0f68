/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hot and cold go by shares of the cost, so that a flat profile is not folded away. */
#include "jitreg/cli/code/heat.h"

#include <stdlib.h>

#include "jitreg/cli/reading/totals.h"

enum {
    CONTEXT = 2, /* cold rows that stay beside a warm one */
    SHORTEST_FOLD = 12,
    SHORT_VERSION = 24, /* instructions that ran */
};

static int compare(const void *a, const void *b)
{
    return jr_descending(*(const uint64_t *)b, *(const uint64_t *)a);
}

JrHeat jr_heat_of(const JrBody *const *bodies, size_t body_count)
{
    size_t count = 0;
    uint64_t whole = 0;
    for (size_t i = 0; i < body_count; i++) {
        count += bodies[i]->instruction_count;
        whole += bodies[i]->self;
    }
    uint64_t *counts = jr_alloc(&jr_heap, count + 1, sizeof *counts);
    count = 0;
    for (size_t i = 0; i < body_count; i++)
        for (size_t j = 0; j < bodies[i]->instruction_count; j++)
            counts[count++] = bodies[i]->instructions[j].count;
    qsort(counts, count, sizeof *counts, compare);

    JrHeat heat = {.hot = UINT64_MAX};
    uint64_t sum = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        sum += counts[i];
        if (counts[i] == counts[i + 1])
            continue;
        if (sum <= whole / 100)
            heat.cold = counts[i];
        if (sum <= whole / 5)
            heat.hot = counts[i + 1];
    }
    free(counts);
    return heat;
}

bool jr_heat_is_minor(const JrBody *body, uint64_t hottest)
{
    return body->instruction_count > SHORT_VERSION && body->self < hottest / 20;
}

static bool is_far_from_warmth(JrHeat heat, const JrDisassembly *disassembly, size_t row)
{
    for (size_t i = row < CONTEXT ? 0 : row - CONTEXT; i <= row + CONTEXT; i++)
        if (i < disassembly->count && jr_row_count(&disassembly->rows[i]) > heat.cold)
            return false;
    return true;
}

size_t jr_heat_fold(JrHeat heat, const JrDisassembly *disassembly, size_t first)
{
    size_t end = first;
    while (end < disassembly->count && is_far_from_warmth(heat, disassembly, end))
        end++;
    return end - first < SHORTEST_FOLD ? 0 : end - first;
}
