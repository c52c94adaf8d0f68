/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A comparison as a flame graph: the contexts of both sides, in one tree of matched functions. */
#include "jitreg/cli/export/flamegraph.h"

#include <stdlib.h>

#include "jitreg/cli/compare/writers.h"
#include "jitreg/cli/console/heap.h"

/* Gives the node in `tree` for each of the side's; to be freed. */
static uint32_t *add_contexts(JrTree *tree, const JrComparison *comparison, int side)
{
    const JrTree *from = &comparison->sides[side].contexts;
    uint32_t *nodes = jr_alloc(&jr_heap, from->count + 1, sizeof *nodes);
    for (size_t i = 1; i <= from->count; i++) {
        uint32_t row = comparison->rows[side][from->nodes[i].label];
        nodes[i] =
            jr_tree_child(tree, nodes[from->nodes[i].parent], comparison->changes[row].function);
    }
    return nodes;
}

void jr_write_comparison_flamegraph(JrComparison *comparison, const JrVerdict *verdict,
                                    const JrOptions *options)
{
    (void)verdict;
    const JrTree *old = &comparison->sides[JR_OLD].contexts;
    const JrTree *new = &comparison->sides[JR_NEW].contexts;
    JrTree tree = {.allocator = &jr_heap};
    JR_COVER(tree.nodes, tree.capacity, 0);
    uint32_t *old_nodes = add_contexts(&tree, comparison, JR_OLD);
    uint32_t *new_nodes = add_contexts(&tree, comparison, JR_NEW);
    JrFigures *before = jr_alloc(&jr_heap, tree.count + 1, sizeof *before);
    for (size_t i = 0; i <= old->count; i++)
        jr_figures_add(&before[old_nodes[i]], &old->nodes[i].figures);
    for (size_t i = 0; i <= new->count; i++)
        jr_figures_add(&tree.nodes[new_nodes[i]].figures, &new->nodes[i].figures);
    jr_draw_flamegraph_of_changes(&comparison->reading, options, tree, before);
    free(before);
    free(old_nodes);
    free(new_nodes);
}
