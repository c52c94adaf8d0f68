/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A calling-context tree that grows as calls are made. */
#ifndef JITREG_STACK_CALL_TREE_H
#define JITREG_STACK_CALL_TREE_H

#include "jitreg/base/map.h"

enum {
    JR_CALL_TREE_CACHE_BITS = 13
};

/* One cache line. The figures are the owner's. */
typedef struct {
    uint64_t self;
    uint64_t calls;
    uint64_t whole_calls; /* seen from start to end; the next three are of these */
    uint64_t whole_total;
    uint64_t shortest; /* UINT64_MAX at first */
    uint64_t longest;
    uint64_t waited;
    uint32_t parent;   /* 0 for a root */
    uint32_t function; /* a root's is its label */
} JrCallNode;

typedef struct {
    uint32_t depth;    /* 0 for a root */
    uint32_t distinct; /* functions on the path from the root */
    uint32_t root;
} JrCallPath;

/* Set the first four members and zero the rest. Nodes count from 1, and move when one is added. */
typedef struct {
    const JrAllocator *allocator;
    size_t most;         /* edges. Past it only roots and their overflow nodes are added */
    uint32_t fold_depth; /* see jr_call_tree_child */
    uint32_t overflow;   /* the function that stands for all contexts past `most` */
    JrCallNode *nodes;
    JrCallPath *paths;
    size_t count;
    size_t node_capacity;
    size_t path_capacity;
    bool is_full;
    JrMap edges;
    JrMapSlot cache[1 << JR_CALL_TREE_CACHE_BITS];
} JrCallTree;

/* The node for a call of `function` from `parent`; with parent 0, the root with that label. Gives 0
 * when memory runs out.
 *
 * Below `fold_depth`, a recursive call goes back to an ancestor, provided that the path to it has
 * all the functions of the true path. So each function's total stays exact. */
uint32_t jr_call_tree_child(JrCallTree *tree, uint32_t parent, uint32_t function);

static inline JrMapSlot *jr_call_tree_slot(JrCallTree *tree, uint64_t edge)
{
    return &tree->cache[edge * UINT64_C(0x9E3779B97F4A7C15) >> (64 - JR_CALL_TREE_CACHE_BITS)];
}

/* The same if that call was made lately, and otherwise 0. */
static inline uint32_t jr_call_tree_child_quickly(JrCallTree *tree, uint64_t parent,
                                                  uint64_t function)
{
    const JrMapSlot *slot = jr_call_tree_slot(tree, parent << 32 | function);
    return slot->key == (parent << 32 | function) ? (uint32_t)slot->value : 0;
}

/* Leaves an empty tree with the same settings. */
void jr_call_tree_clear(JrCallTree *tree);

#endif
