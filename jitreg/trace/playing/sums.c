/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gathers the COST and SAMPLE records of a file, and plays them as calls. */
#include "jitreg/trace/playing/sums.h"

/* Threads share the file's contexts, so a small file could describe threads times depth nodes. */
enum {
    NODES_ANY_FILE = 1 << 20,
    NODES_PER_BYTE = 4,
    SPLIT_DEPTH_MAX = 2048, /* the tool writes half as many */
};

/* In a label, with an index into `pairs`. */
#define PAIR (UINT32_C(1) << 31)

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

/* Reads a file and a line, and gives a JrCall's `line`. */
static uint32_t read_line(JrTrace *trace, JrCursor *fields)
{
    uint32_t file = (uint32_t)jr_map_get(&trace->paths, jr_decode_number(fields));
    uint64_t line = jr_decode_number(fields);
    uint32_t marker = file && line ? jr_functions_add_marker(trace->functions, "line", &line) : 0;
    if (!marker)
        return 0;
    JrFunction function = trace->functions->items[marker];
    function.object = function.file = file;
    function.line = line;
    return jr_functions_add(trace->functions, function);
}

/* Gives 0 on failure. */
static uint32_t label_of(JrSums *sums, uint32_t function, uint32_t line)
{
    if (!function || !line)
        return function;
    uint64_t pair = (uint64_t)function << 32 | line;
    uint32_t label = (uint32_t)jr_map_get(&sums->labels, pair);
    size_t index = sums->labels.count;
    if (label || index == PAIR ||
        !JR_RESERVE(sums->tree.allocator, sums->pairs, sums->pair_capacity, index + 1) ||
        !jr_map_put(&sums->labels, sums->tree.allocator, pair, PAIR | index))
        return label;
    sums->pairs[index] = pair;
    return PAIR | (uint32_t)index;
}

/* Like find_node, but frames that stand at different lines have different nodes. `line` is the
 * innermost frame's. */
static JrReadStatus find_split_node(JrSums *sums, uint64_t thread, uint64_t context, uint32_t line,
                                    JrCursor callers, uint32_t *node)
{
    JrTrace *trace = sums->trace;
    if (thread > JR_THREADS_MAX ||
        sums->tree.count > NODES_ANY_FILE + NODES_PER_BYTE * trace->source.size)
        return JR_READ_TOO_BIG;
    if (!JR_RESERVE(sums->tree.allocator, sums->path, sums->path_capacity, SPLIT_DEPTH_MAX))
        return JR_READ_NO_MEMORY;
    size_t count = 0;
    uint32_t nested = 0; /* the function of the frame before, if that may be part of its caller */
    for (size_t depth = 0; context; depth++, line = read_line(trace, &callers)) {
        if (depth == SPLIT_DEPTH_MAX)
            return JR_READ_TOO_BIG;
        uint64_t fact = jr_map_get(&trace->contexts, context);
        uint32_t id = (uint32_t)(fact - 1);
        uint32_t function = fact
                                ? jr_trace_function(trace, id)
                                : jr_functions_add_marker(trace->functions, "unknown frames", NULL);
        if (!jr_functions_are_one(trace->functions, function, nested))
            sums->path[count++] = label_of(sums, function, line);
        else if (!(sums->path[count - 1] & PAIR))
            sums->path[count - 1] = function;
        nested = fact && (jr_map_get(&trace->arrivals, id) & JR_ARRIVAL_NESTED) ? function : 0;
        context = fact ? (fact - 1) >> 32 : 0;
    }
    *node = jr_tree_child(&sums->tree, 0, (uint32_t)thread);
    while (count)
        *node = child(sums, *node, sums->path[--count]);
    return *node && !trace->functions->failed ? JR_READ_OK : JR_READ_NO_MEMORY;
}

JrReadStatus jr_sums_add_sample(JrSums *sums, JrCursor *fields, uint32_t *thread,
                                uint64_t *resident)
{
    uint64_t number = jr_decode_number(fields);
    uint64_t context = jr_decode_number(fields);
    uint64_t weight = jr_decode_number(fields);
    bool blocked = jr_decode_number(fields) & JR_SAMPLE_BLOCKED;
    JrCursor position = *fields;
    jr_decode_number(fields);
    jr_decode_number(fields);
    *resident = jr_decode_number(fields);
    JrCursor callers = jr_trace_call_lines(sums->trace, jr_decode_number(fields));
    *thread = (uint32_t)number;
    uint32_t node = 0;
    JrReadStatus status = sums->split_lines && context
                              ? find_split_node(sums, number, context,
                                                read_line(sums->trace, &position), callers, &node)
                              : find_node(sums, number, context, &node);
    if (status != JR_READ_OK)
        return status;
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
        if (node->label & PAIR) {
            call.function = (uint32_t)(sums->pairs[node->label - PAIR] >> 32);
            call.line = (uint32_t)sums->pairs[node->label - PAIR];
        }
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
    jr_map_free(&sums->labels, sums->tree.allocator);
    jr_free(sums->tree.allocator, sums->pairs);
    jr_free(sums->tree.allocator, sums->path);
    jr_tree_free(&sums->tree);
}
