/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A calling-context tree that grows as calls are made. */
#include "jitreg/stack/call_tree.h"

#include "jitreg/base/bytes.h"

/* Bounds the work for a new node. A function that recurs further up is taken for a new one. */
enum {
    ANCESTORS_SEEN = 1024
};

static uint32_t nearest_call(const JrCallTree *tree, uint32_t node, uint32_t function)
{
    for (int i = 0; i < ANCESTORS_SEEN && tree->nodes[node].parent; i++) {
        if (tree->nodes[node].function == function)
            return node;
        node = tree->nodes[node].parent;
    }
    return 0;
}

static uint32_t add_node(JrCallTree *tree, uint32_t parent, uint32_t function, bool is_distinct)
{
    uint32_t node = (uint32_t)tree->count + 1;
    if (!JR_RESERVE(tree->allocator, tree->nodes, tree->node_capacity, node + (size_t)1) ||
        !JR_RESERVE(tree->allocator, tree->paths, tree->path_capacity, node + (size_t)1))
        return 0;
    const JrCallPath *above = &tree->paths[parent];
    tree->nodes[node] =
        (JrCallNode){.shortest = UINT64_MAX, .parent = parent, .function = function};
    tree->paths[node] =
        parent ? (JrCallPath){above->depth + 1, above->distinct + is_distinct, above->root}
               : (JrCallPath){.root = node};
    tree->count++;
    return node;
}

static uint32_t add_edge(JrCallTree *tree, uint32_t parent, uint32_t function)
{
    uint32_t earlier = parent ? nearest_call(tree, parent, function) : 0;
    bool folds = earlier && tree->paths[parent].depth >= tree->fold_depth &&
                 tree->paths[earlier].distinct == tree->paths[parent].distinct;
    uint32_t node = folds ? earlier : add_node(tree, parent, function, !earlier);
    uint64_t edge = (uint64_t)parent << 32 | function;
    return node && jr_map_put(&tree->edges, tree->allocator, edge, node) ? node : 0;
}

uint32_t jr_call_tree_child(JrCallTree *tree, uint32_t parent, uint32_t function)
{
    uint64_t edge = (uint64_t)parent << 32 | function;
    uint32_t node = (uint32_t)jr_map_get(&tree->edges, edge);
    if (!node && parent && tree->edges.count >= tree->most) {
        tree->is_full = true;
        parent = tree->paths[parent].root;
        function = tree->overflow;
        node = (uint32_t)jr_map_get(&tree->edges, (uint64_t)parent << 32 | function);
    }
    node = node ? node : add_edge(tree, parent, function);
    *jr_call_tree_slot(tree, edge) = (JrMapSlot){edge, node};
    return node;
}

void jr_call_tree_clear(JrCallTree *tree)
{
    jr_free(tree->allocator, tree->nodes);
    jr_free(tree->allocator, tree->paths);
    jr_map_free(&tree->edges, tree->allocator);
    jr_zero(&tree->nodes, sizeof *tree - offsetof(JrCallTree, nodes));
}
