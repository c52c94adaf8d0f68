/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gathers the COST and SAMPLE records of a file, and plays them as calls. */
#include "jitreg/trace/sums.h"

/* Threads share the file's contexts, so a small file could describe threads times depth nodes. */
enum {
    NODES_ANY_FILE = 1 << 20,
    NODES_PER_BYTE = 4
};

/* Gives 0 on failure, also for a `parent` or `function` that is 0 because of an earlier one. */
static uint32_t child(JrSums *sums, uint32_t parent, uint32_t function)
{
    return parent && function ? jr_tree_child(&sums->tree, parent, function) : 0;
}

/* The node under `parent` for a context's function id. It is `parent` itself if the id proved to be
 * part of that function. */
static uint32_t callee(JrSums *sums, uint32_t parent, uint32_t id)
{
    JrTrace *trace = sums->trace;
    uint32_t function = jr_trace_function(trace, id);
    bool joins = parent && sums->tree.nodes[parent].parent &&
                 (jr_map_get(&trace->arrivals, id) & JR_ARRIVAL_NESTED) &&
                 jr_functions_are_one(trace->functions, sums->tree.nodes[parent].label, function);
    return joins ? parent : child(sums, parent, function);
}

static JrReadStatus find_node(JrSums *sums, uint64_t thread, uint64_t context, uint32_t *node)
{
    JrTrace *trace = sums->trace;
    const JrAllocator *allocator = sums->tree.allocator;
    if (thread > JR_THREADS_MAX || context > JR_CONTEXTS_MAX ||
        sums->by_context.count > NODES_ANY_FILE + NODES_PER_BYTE * trace->source.size)
        return JR_READ_TOO_BIG;
    size_t missing = 0;
    *node = 0;
    while (context && !(*node = (uint32_t)jr_map_get(&sums->by_context, thread << 32 | context))) {
        if (!JR_RESERVE(allocator, sums->path, sums->path_capacity, missing + 1))
            return JR_READ_NO_MEMORY;
        sums->path[missing++] = (uint32_t)context;
        uint64_t fact = jr_map_get(&trace->contexts, context);
        context = fact ? (fact - 1) >> 32 : 0;
    }
    if (!*node) {
        *node = jr_tree_child(&sums->tree, 0, (uint32_t)thread);
        if (!missing)
            *node = child(sums, *node, jr_functions_add_marker(trace->functions, "no frame", NULL));
    }
    while (missing--) {
        context = sums->path[missing];
        uint64_t fact = jr_map_get(&trace->contexts, context);
        *node = fact ? callee(sums, *node, (uint32_t)(fact - 1))
                     : child(sums, *node,
                             jr_functions_add_marker(trace->functions, "unknown frames", NULL));
        if (!*node || !jr_map_put(&sums->by_context, allocator, thread << 32 | context, *node))
            return JR_READ_NO_MEMORY;
    }
    return *node ? JR_READ_OK : JR_READ_NO_MEMORY;
}

JrReadStatus jr_sums_add_cost(JrSums *sums, JrCursor *fields)
{
    uint64_t thread = jr_decode_number(fields);
    uint64_t context = jr_decode_number(fields);
    JrFigures figures = {.calls = jr_decode_number(fields)};
    figures.total = figures.self = jr_decode_number(fields);
    figures.waited = jr_decode_number(fields);
    figures.shortest = jr_decode_number(fields);
    figures.longest = jr_decode_number(fields);
    figures.whole_calls = jr_decode_number(fields);
    figures.whole_total = jr_decode_number(fields);
    if (!context && !figures.self && !figures.waited)
        return JR_READ_OK;
    uint32_t node = 0;
    JrReadStatus status = find_node(sums, thread, context, &node);
    if (status == JR_READ_OK)
        jr_figures_add(&sums->tree.nodes[node].figures, &figures);
    return status;
}

/* A made-up callee of a node's function, which differs from it in its source position. */
static uint32_t line_child(JrSums *sums, uint32_t node, uint32_t file, uint64_t line)
{
    JrFunctions *functions = sums->trace->functions;
    uint32_t marker = jr_functions_add_marker(functions, "line", &line);
    if (!marker)
        return 0;
    JrFunction function = functions->items[sums->tree.nodes[node].label];
    function.name = functions->items[marker].name;
    function.object = function.file = file;
    function.line = line;
    function.flags &= ~(uint32_t)JR_FUNCTION_STATIC;
    return child(sums, node, jr_functions_add(functions, function));
}

JrReadStatus jr_sums_add_sample(JrSums *sums, JrCursor *fields, uint32_t *thread,
                                uint64_t *resident)
{
    uint64_t number = jr_decode_number(fields);
    uint64_t context = jr_decode_number(fields);
    uint64_t weight = jr_decode_number(fields);
    bool blocked = jr_decode_number(fields) & JR_SAMPLE_BLOCKED;
    uint32_t file = (uint32_t)jr_map_get(&sums->trace->paths, jr_decode_number(fields));
    uint64_t line = jr_decode_number(fields);
    *resident = jr_decode_number(fields);
    *thread = (uint32_t)number;
    uint32_t node = 0;
    JrReadStatus status = find_node(sums, number, context, &node);
    if (status != JR_READ_OK)
        return status;
    if (sums->split_lines && file)
        node = line_child(sums, node, file, line);
    if (!node)
        return JR_READ_NO_MEMORY;
    JrFigures figures = {.self = weight, .total = weight, .waited = blocked ? weight : 0};
    jr_figures_add(&sums->tree.nodes[node].figures, &figures);
    return JR_READ_OK;
}

void jr_sums_play(JrSums *sums, const JrSink *sink, uint32_t first_track)
{
    JrNode *nodes = sums->tree.nodes;
    JrPlayedTrack track = {.index = first_track};
    for (JrWalk walk = {0}; jr_tree_walk(&sums->tree, &walk);) {
        const JrNode *node = &nodes[walk.node];
        if (walk.depth == 1) {
            track.thread = node->label;
            track.index += walk.leaving;
            continue;
        }
        JrCall call = {.track = &track, .function = node->label, .depth = walk.depth - 2};
        call.sums = &node->figures;
        if (!walk.leaving) {
            jr_sink_enter(sink, &call);
            continue;
        }
        call.total = node->figures.total;
        call.self = node->figures.self;
        call.waited = node->figures.waited;
        jr_sink_exit(sink, &call);
        nodes[node->parent].figures.total += call.total;
        nodes[node->parent].figures.waited += call.waited;
    }
}

void jr_sums_free(JrSums *sums)
{
    jr_map_free(&sums->by_context, sums->tree.allocator);
    jr_free(sums->tree.allocator, sums->path);
    jr_tree_free(&sums->tree);
}
