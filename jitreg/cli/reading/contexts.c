/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sums calls by calling context. */
#include "jitreg/cli/reading/contexts.h"

#include <stdlib.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/reading/totals.h"
#include "jitreg/trace/playing/packed.h"

typedef enum {
    BY_PROCESS,
    BY_THREAD,
    MERGED,
} Split;

enum {
    RECENT_BITS = 12
};

/* An edge that was taken lately. These stay in the processor's cache, as the tree's map cannot. */
typedef struct {
    uint64_t edge; /* parent << 32 | function, so never 0 */
    uint32_t child;
} Recent;

typedef struct {
    JrReading *reading;
    Recent *recent;
    Split split;
    JrMap groups; /* a thread of the current trace, to its node */
    JrTree tree;
    uint32_t *nodes; /* the current one of each track */
    size_t capacity;
} Builder;

static uint32_t find_root(Builder *builder, uint32_t thread)
{
    if (builder->split == MERGED)
        return 0;
    uint32_t node = (uint32_t)jr_map_get(&builder->groups, thread);
    if (!node) {
        JrReading *reading = builder->reading;
        char *name = builder->split == BY_THREAD ? jr_reading_thread_name(reading, thread)
                                                 : jr_format("%s", reading->label);
        node = jr_tree_child(&builder->tree, 0, jr_reading_group(reading, name));
        jr_map_put(&builder->groups, &jr_heap, thread, node);
        free(name);
    }
    return node;
}

static void forget_groups(void *context)
{
    jr_map_free(&((Builder *)context)->groups, &jr_heap);
}

__attribute__((noinline)) static uint32_t begin_stack(Builder *builder, const JrPlayedTrack *track)
{
    JR_COVER(builder->nodes, builder->capacity, track->index);
    return find_root(builder, track->thread);
}

static inline void enter_context(void *context, const JrCall *call)
{
    Builder *builder = context;
    uint32_t track = call->track->index;
    uint32_t parent = call->depth ? builder->nodes[track] : begin_stack(builder, call->track);
    uint64_t edge = (uint64_t)parent << 32 | call->function;
    Recent *recent = &builder->recent[edge * 0x9e3779b97f4a7c15 >> (64 - RECENT_BITS)];
    if (recent->edge != edge)
        *recent = (Recent){edge, jr_tree_child(&builder->tree, parent, call->function)};
    builder->nodes[track] = recent->child;
}

static inline void exit_context(void *context, const JrCall *call)
{
    Builder *builder = context;
    uint32_t *index = &builder->nodes[call->track->index];
    JrNode *node = &builder->tree.nodes[*index];
    node->figures.calls += jr_call_count(call);
    node->figures.self += call->self;
    node->figures.total += call->total;
    node->figures.waited += call->waited;
    *index = node->parent;
    for (const JrNode *root = builder->tree.nodes; !call->depth && node != root;) {
        node = &builder->tree.nodes[node->parent];
        node->figures.total += call->total;
        node->figures.waited += call->waited;
    }
}

__attribute__((flatten)) static void play_packed(void *context, JrPackedSpan *span)
{
    jr_play_packed(span, (JrSink){enter_context, exit_context, NULL, context});
}

JrTree jr_contexts_read(JrReading *reading, const JrOptions *options)
{
    Builder builder = {.reading = reading, .tree.allocator = &jr_heap};
    builder.split = options->group ? jr_choose("by", options->group, "process|thread") : MERGED;
    JR_COVER(builder.tree.nodes, builder.tree.capacity, 0);
    builder.recent = jr_alloc(&jr_heap, 1 << RECENT_BITS, sizeof *builder.recent);
    JrSink sink = {enter_context, exit_context, NULL, &builder};
    jr_read(reading, options,
            (JrConsumer){.sink = sink, .play_packed = play_packed, .end = forget_groups});
    free(builder.recent);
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
