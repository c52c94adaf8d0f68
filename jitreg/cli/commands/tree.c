/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg tree`: the calling-context tree, from the top or from the functions that did the work. */
#include <stdio.h>
#include <stdlib.h>

#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/console/columns.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/cli/reading/contexts.h"

/* An inverted tree has up to contexts times levels nodes. */
enum {
    CALLER_LEVELS = 16
};

/* In the result a node's total is the self time of its top-level function under those callers. */
static JrTree invert(const JrTree *tree, uint32_t levels, bool *clipped)
{
    JrTree inverted = {.allocator = &jr_heap};
    JR_COVER(inverted.nodes, inverted.capacity, 0);
    inverted.nodes[0].figures = tree->nodes[0].figures;
    for (uint32_t leaf = 1; leaf <= tree->count; leaf++) {
        const JrFigures *figures = &tree->nodes[leaf].figures;
        uint32_t from = leaf;
        for (uint32_t to = 0, level = 0; from && level < levels; level++) {
            to = jr_tree_child(&inverted, to, tree->nodes[from].label);
            inverted.nodes[to].figures.total += figures->self;
            inverted.nodes[to].figures.calls += figures->calls;
            from = tree->nodes[from].parent;
        }
        *clipped |= from != 0;
    }
    return inverted;
}

static void print_tree(const JrReading *reading, const JrTree *tree, const JrOptions *options)
{
    bool callers = options->callers;
    bool waits = !callers && tree->nodes[0].figures.waited && options->filter.min_duration.value;
    const char *const titles[] = {
        callers ? "Self" : "Total",        "Share",
        callers ? NULL : "Self",           waits ? "Waited" : NULL,
        reading->sampled ? NULL : "Calls", callers ? "Function, then its callers" : "Function"};
    JrColumns columns = {0};
    for (int pass = 0; pass < 2; pass++, columns.printing = true) {
        jr_columns_titles(&columns, titles, JR_COUNT(titles));
        uint64_t left = options->limit;
        for (JrWalk walk = {0}; left && jr_tree_walk(tree, &walk);) {
            if (walk.leaving)
                continue;
            left--;
            const JrNode *node = &tree->nodes[walk.node];
            jr_columns_amount(&columns, node->figures.total, reading->clock);
            jr_columns_cell(&columns,
                            jr_share(node->figures.total, tree->nodes[0].figures.total).text);
            if (!callers)
                jr_columns_amount(&columns, node->figures.self, reading->clock);
            if (waits)
                jr_columns_amount(&columns, node->figures.waited, reading->clock);
            if (!reading->sampled)
                jr_columns_count(&columns, node->figures.calls);
            jr_columns_function(&columns, &reading->functions, node->label, walk.depth - 1);
        }
    }
    if (tree->count > options->limit)
        printf("... and %s more\n", jr_count(tree->count - options->limit).text);
}

static int run(const JrOptions *options)
{
    JrReading reading = jr_reading_new();
    JrOptions filtered = *options;
    if (options->callers)
        filtered.filter.depth = 0;
    JrTree tree = jr_contexts_read(&reading, &filtered);
    if (options->callers) {
        bool clipped = false;
        uint32_t levels = options->filter.depth;
        JrTree inverted = invert(&tree, levels ? levels : CALLER_LEVELS, &clipped);
        jr_tree_free(&tree);
        tree = inverted;
        if (clipped && !levels)
            jr_inform("showing %d levels of callers; --depth asks for more", CALLER_LEVELS);
    }
    jr_contexts_sort(&tree, &reading.functions, false);
    jr_terminal_page();
    print_tree(&reading, &tree, options);
    jr_tree_free(&tree);
    jr_reading_free(&reading);
    return JR_STATUS_DONE;
}

const JrCommand jr_tree_command = {
    .name = "tree",
    .arguments = "[OPTIONS] [TRACE...]",
    .summary = "The calling-context tree",
    .details = "Threads and traces are added up, unless --by keeps them apart. With --callers,\n"
               "each function's self time and calls are split among its callers, and --depth\n"
               "counts from the function.\n\n"
               "Groups: process|thread\n\n"
               "Examples:\n"
               "  jitreg tree -F main -D 4\n"
               "  jitreg tree --callers -D 3 -n 40\n",
    .takes = JR_TAKES_FILTERS | JR_TAKES_GROUP | JR_TAKES_CALLERS | JR_TAKES_LIMIT,
    .run = run,
};
