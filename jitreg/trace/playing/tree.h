/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A calling-context tree, which is built and walked without recursion. */
#ifndef JITREG_TRACE_PLAYING_TREE_H
#define JITREG_TRACE_PLAYING_TREE_H

#include "jitreg/base/map.h"
#include "jitreg/trace/playing/sink.h"

/* Node 0 is the root, and as a link it means none. A parent has a smaller index than its child. */
typedef struct {
    uint32_t label; /* usually a function */
    uint32_t parent;
    uint32_t first_child;
    uint32_t next_sibling;
    JrFigures figures;
} JrNode;

/* Zeros and an allocator make an empty tree. Besides the root, nodes run from 1 to `count`. */
typedef struct {
    const JrAllocator *allocator;
    JrNode *nodes;
    size_t count;
    size_t capacity;
    JrMap by_edge; /* without only children, which most nodes are */
} JrTree;

/* Finds or adds a child, which may move `nodes`. 0 when memory runs out. */
uint32_t jr_tree_child(JrTree *tree, uint32_t parent, uint32_t label);

/* A walk starts as zeros. It meets each node but the root twice: entering, then leaving. */
typedef struct {
    uint32_t node;
    uint32_t depth; /* 1 for the root's children */
    bool leaving;
} JrWalk;

/* False when the walk is over. Setting `leaving` after entering a node skips its children. */
bool jr_tree_walk(const JrTree *tree, JrWalk *walk);

void jr_tree_free(JrTree *tree);

void jr_figures_add(JrFigures *to, const JrFigures *from);

#endif
