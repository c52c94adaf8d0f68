/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sums that the browser shows. */
#include "jitreg/cli/browse/profile.h"

#include <stdlib.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/reading/contexts.h"

void jr_profile_read(JrProfile *profile, const JrOptions *options)
{
    *profile = (JrProfile){.reading = jr_reading_new(), .contexts.allocator = &jr_heap};
    if (jr_code_is_named(options)) {
        profile->code = jr_code_read(&profile->reading, options);
        return;
    }
    JrOptions by_thread = *options;
    by_thread.group = "thread";
    profile->contexts = jr_contexts_read(&profile->reading, &by_thread);
    jr_map_free(&profile->contexts.by_edge, &jr_heap);
}

void jr_profile_free(JrProfile *profile)
{
    if (profile->reading.flat)
        jr_code_free(&profile->code);
    jr_tree_free(&profile->contexts);
    jr_reading_free(&profile->reading);
}

bool jr_profile_has(const JrProfile *profile, JrSumKind kind)
{
    if (kind == JR_SUM_CALLS)
        return !profile->reading.sampled;
    if (kind == JR_SUM_SELF || profile->reading.flat)
        return kind == JR_SUM_SELF;
    return kind == JR_SUM_TOTAL || profile->contexts.nodes[0].figures.waited;
}

uint64_t jr_profile_whole(const JrProfile *profile, uint32_t thread)
{
    return profile->reading.flat ? profile->code.selected
                                 : profile->contexts.nodes[thread].figures.total;
}

JrSum jr_sum_of_node(const JrTree *tree, uint32_t node)
{
    const JrFigures *from = &tree->nodes[node].figures;
    return (JrSum){
        {from->self, from->total, from->calls, from->waited}, tree->nodes[node].label, node};
}

/* As jr_tree_walk, but meets only the contexts of the thread, and no thread itself. */
static bool walk_contexts(const JrTree *tree, uint32_t thread, JrWalk *walk)
{
    while (jr_tree_walk(tree, walk)) {
        if (walk->depth > 1)
            return true;
        walk->leaving |= thread && walk->node != thread;
    }
    return false;
}

/* Sums by function. While they are added up, `node` counts a function's open frames. */
static JrSum *new_sums(const JrProfile *profile)
{
    return jr_alloc(&jr_heap, profile->reading.functions.count + 1, sizeof(JrSum));
}

static void meet(JrSum *sum, uint32_t function, const JrFigures *figures, bool leaving)
{
    if (!leaving) {
        sum->node++;
        return;
    }
    sum->function = function;
    sum->figures[JR_SUM_SELF] += figures->self;
    sum->figures[JR_SUM_CALLS] += figures->calls;
    if (--sum->node == 0) {
        sum->figures[JR_SUM_TOTAL] += figures->total;
        sum->figures[JR_SUM_WAITED] += figures->waited;
    }
}

static void add_flat(JrSum *sum, uint32_t function, uint64_t self, uint64_t calls)
{
    sum->function = function;
    sum->figures[JR_SUM_SELF] += self;
    sum->figures[JR_SUM_CALLS] += calls;
}

static JrSumList list_used(const JrProfile *profile, JrSum *sums)
{
    JrSumList list = {sums, 0};
    for (size_t i = 1; i <= profile->reading.functions.count; i++)
        if (sums[i].function)
            sums[list.count++] = sums[i];
    return list;
}

JrSumList jr_profile_functions(const JrProfile *profile, uint32_t thread)
{
    JrSum *sums = new_sums(profile);
    for (size_t i = 0; i < profile->code.body_count; i++) {
        const JrBody *body = &profile->code.bodies[i];
        if (body->is_selected)
            add_flat(&sums[body->function], body->function, body->self, body->calls);
    }
    for (JrWalk walk = {0}; walk_contexts(&profile->contexts, thread, &walk);) {
        const JrNode *node = &profile->contexts.nodes[walk.node];
        meet(&sums[node->label], node->label, &node->figures, walk.leaving);
    }
    return list_used(profile, sums);
}

static void add_calls_of_body(const JrCode *code, const JrBody *body, uint32_t function,
                              JrNeighbours *found)
{
    if (body->function == function)
        add_flat(&found->own, function, body->self, body->calls);
    for (size_t i = 0; i < body->instruction_count; i++) {
        const JrInstruction *ran = &body->instructions[i];
        for (uint32_t k = 0; k < ran->call_count; k++) {
            const JrCodeCall *call = &code->calls[ran->first_call + k];
            /* As for the body's own count, a call into its middle only fetches an address. */
            bool is_call = call->is_entry || (!call->is_jump && call->function != body->function);
            if (!call->function || !is_call)
                continue;
            if (call->function == function)
                add_flat(&found->callers.items[body->function], body->function, 0, call->count);
            if (body->function == function)
                add_flat(&found->callees.items[call->function], call->function, 0, call->count);
        }
    }
}

JrNeighbours jr_profile_neighbours(const JrProfile *profile, uint32_t thread, uint32_t function)
{
    JrNeighbours found = {.own.function = function};
    found.callers.items = new_sums(profile);
    found.callees.items = new_sums(profile);
    for (size_t i = 0; i < profile->code.body_count; i++)
        add_calls_of_body(&profile->code, &profile->code.bodies[i], function, &found);
    for (JrWalk walk = {0}; walk_contexts(&profile->contexts, thread, &walk);) {
        const JrNode *node = &profile->contexts.nodes[walk.node];
        uint32_t caller = walk.depth > 2 ? profile->contexts.nodes[node->parent].label : 0;
        if (node->label == function)
            meet(&found.own, function, &node->figures, walk.leaving);
        if (node->label == function && caller)
            meet(&found.callers.items[caller], caller, &node->figures, walk.leaving);
        if (caller == function)
            meet(&found.callees.items[node->label], node->label, &node->figures, walk.leaving);
    }
    found.callers = list_used(profile, found.callers.items);
    found.callees = list_used(profile, found.callees.items);
    return found;
}

JrSumList jr_profile_threads(const JrProfile *profile)
{
    JrSumList list = {0};
    size_t capacity = 0;
    JR_COVER(list.items, capacity, 0);
    for (JrWalk walk = {0}; jr_tree_walk(&profile->contexts, &walk);) {
        if (walk.leaving)
            continue;
        JrSum sum = jr_sum_of_node(&profile->contexts, walk.node);
        if (walk.depth == 1) {
            JR_COVER(list.items, capacity, list.count);
            list.items[list.count++] = sum;
        } else {
            add_flat(&list.items[list.count - 1], list.items[list.count - 1].function,
                     sum.figures[JR_SUM_SELF], sum.figures[JR_SUM_CALLS]);
        }
    }
    return list;
}

JrTree jr_profile_tree(const JrProfile *profile, uint32_t thread, uint32_t top)
{
    JrTree tree = {.allocator = &jr_heap};
    JR_COVER(tree.nodes, tree.capacity, 0);
    uint32_t at = 0;
    for (JrWalk walk = {0}; walk_contexts(&profile->contexts, thread, &walk);) {
        const JrNode *node = &profile->contexts.nodes[walk.node];
        if (walk.leaving) {
            at = tree.nodes[at].parent;
        } else if (at || !top || node->label == top) {
            at = jr_tree_child(&tree, at, node->label);
            jr_figures_add(&tree.nodes[at].figures, &node->figures);
        }
    }
    jr_map_free(&tree.by_edge, &jr_heap);
    jr_contexts_sort(&tree, &profile->reading.functions, false);
    return tree;
}
