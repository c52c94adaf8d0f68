/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sums calls by calling context. */
#include "jitreg/cli/contexts.h"

#include <stdlib.h>

#include "jitreg/cli/heap.h"
#include "jitreg/cli/totals.h"

typedef struct {
    JrTree tree;
    uint32_t *nodes; /* the current one of each track */
    size_t capacity;
} Builder;

static void enter_context(void *context, const JrCall *call)
{
    Builder *builder = context;
    JR_COVER(builder->nodes, builder->capacity, call->track->index);
    uint32_t *node = &builder->nodes[call->track->index];
    *node = jr_tree_child(&builder->tree, *node, call->function);
}

static void exit_context(void *context, const JrCall *call)
{
    Builder *builder = context;
    uint32_t *index = &builder->nodes[call->track->index];
    JrNode *node = &builder->tree.nodes[*index];
    node->figures.calls += jr_call_count(call);
    node->figures.self += call->self;
    node->figures.total += call->total;
    node->figures.waited += call->waited;
    *index = node->parent;
    if (!node->parent)
        builder->tree.nodes[0].figures.total += call->total;
}

JrTree jr_contexts_read(JrReading *reading, const JrOptions *options)
{
    Builder builder = {.tree.allocator = &jr_heap};
    JR_COVER(builder.tree.nodes, builder.tree.capacity, 0);
    jr_read(reading, options, (JrConsumer){.sink = {enter_context, exit_context, NULL, &builder}});
    free(builder.nodes);
    return builder.tree;
}

typedef struct {
    const JrNode *nodes;
    const JrFunctions *functions;
    bool by_name;
} Order;

static int compare_nodes(const void *first, const void *second, void *context)
{
    const Order *order = context;
    const JrNode *a = &order->nodes[*(const uint32_t *)first];
    const JrNode *b = &order->nodes[*(const uint32_t *)second];
    int by_total = order->by_name ? 0 : jr_descending(a->figures.total, b->figures.total);
    return by_total ? by_total : jr_compare_functions(order->functions, a->label, b->label);
}

void jr_contexts_sort(JrTree *tree, const JrFunctions *functions, bool by_name)
{
    JrNode *nodes = tree->nodes;
    Order order = {nodes, functions, by_name};
    uint32_t *children = jr_alloc(&jr_heap, tree->count + 1, sizeof *children);
    for (size_t parent = 0; parent <= tree->count; parent++) {
        size_t count = 0;
        for (uint32_t node = nodes[parent].first_child; node; node = nodes[node].next_sibling)
            children[count++] = node;
        qsort_r(children, count, sizeof *children, compare_nodes, &order);
        children[count] = 0;
        nodes[parent].first_child = children[0];
        for (size_t i = 0; i < count; i++)
            nodes[children[i]].next_sibling = children[i + 1];
    }
    free(children);
}
