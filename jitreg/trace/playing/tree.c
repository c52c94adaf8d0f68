/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A calling-context tree. */
#include "jitreg/trace/playing/tree.h"

static bool index_edge(JrTree *tree, uint32_t parent, uint32_t label, size_t child)
{
    return jr_map_put(&tree->by_edge, tree->allocator, (uint64_t)parent << 32 | label, child);
}

uint32_t jr_tree_child(JrTree *tree, uint32_t parent, uint32_t label)
{
    uint32_t first = tree->count ? tree->nodes[parent].first_child : 0;
    if (first && tree->nodes[first].label == label)
        return first;
    bool is_only = first && !tree->nodes[first].next_sibling;
    size_t child =
        first && !is_only ? jr_map_get(&tree->by_edge, (uint64_t)parent << 32 | label) : 0;
    if (child)
        return (uint32_t)child;
    child = tree->count + 1;
    if (child >= UINT32_MAX ||
        !JR_RESERVE(tree->allocator, tree->nodes, tree->capacity, child + 1) ||
        (is_only && !index_edge(tree, parent, tree->nodes[first].label, first)) ||
        (first && !index_edge(tree, parent, label, child)))
        return 0;
    tree->count = child;
    tree->nodes[child] =
        (JrNode){.label = label, .parent = parent, .next_sibling = tree->nodes[parent].first_child};
    tree->nodes[parent].first_child = (uint32_t)child;
    return (uint32_t)child;
}

bool jr_tree_walk(const JrTree *tree, JrWalk *walk)
{
    if (!tree->count)
        return false;
    const JrNode *node = &tree->nodes[walk->node];
    if (!walk->leaving && node->first_child)
        *walk = (JrWalk){node->first_child, walk->depth + 1, false};
    else if (!walk->leaving)
        walk->leaving = true;
    else if (node->next_sibling)
        *walk = (JrWalk){node->next_sibling, walk->depth, false};
    else
        *walk = (JrWalk){node->parent, walk->depth - 1, true};
    return walk->node != 0;
}

void jr_tree_free(JrTree *tree)
{
    jr_free(tree->allocator, tree->nodes);
    jr_map_free(&tree->by_edge, tree->allocator);
    *tree = (JrTree){.allocator = tree->allocator};
}

void jr_figures_add(JrFigures *to, const JrFigures *from)
{
    to->calls += from->calls;
    to->self += from->self;
    to->total += from->total;
    to->waited += from->waited;
    if (from->whole_calls && (!to->whole_calls || from->shortest < to->shortest))
        to->shortest = from->shortest;
    to->whole_calls += from->whole_calls;
    to->whole_total += from->whole_total;
    if (from->longest > to->longest)
        to->longest = from->longest;
}
