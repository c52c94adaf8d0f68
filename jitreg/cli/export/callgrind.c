/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Callgrind's format: each function's self cost, and the calls that it makes. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/export/formats.h"
#include "jitreg/cli/reading/contexts.h"

typedef enum {
    OBJECTS,
    FILES,
    FUNCTIONS,
    TABLES,
} Table;

typedef struct {
    const JrFunctions *functions;
    JrMap numbers[TABLES]; /* a text, to its number in the file */
} Names;

/* A graph as a tree of two levels: functions with their self cost, and under each its callees.
 * Readers add up the calls of a function to get its total, so a call made while the callee is
 * already open carries no cost. */
static JrTree find_calls(const JrTree *contexts, const JrFunctions *functions, uint32_t root)
{
    JrTree graph = {.allocator = &jr_heap};
    uint32_t *open = jr_alloc(&jr_heap, functions->count + 1, sizeof *open);
    for (JrWalk walk = {0}; jr_tree_walk(contexts, &walk);) {
        const JrNode *node = &contexts->nodes[walk.node];
        if (!walk.leaving) {
            open[node->label]++;
            continue;
        }
        uint32_t function = jr_tree_child(&graph, 0, node->label);
        uint32_t caller =
            jr_tree_child(&graph, 0, node->parent ? contexts->nodes[node->parent].label : root);
        uint32_t call = jr_tree_child(&graph, caller, node->label);
        graph.nodes[function].figures.self += node->figures.self;
        graph.nodes[call].figures.calls += node->figures.calls;
        if (--open[node->label] == 0)
            graph.nodes[call].figures.total += node->figures.total;
    }
    free(open);
    return graph;
}

/* A name always follows its number, so that one which starts with "(1)" is not taken for that. */
static void print_name(Names *names, const char *key, Table table, uint32_t text)
{
    JrMap *numbers = &names->numbers[table];
    uint64_t known = jr_map_get(numbers, text);
    if (known) {
        printf("%s=(%" PRIu64 ")\n", key, known);
        return;
    }
    jr_map_put(numbers, &jr_heap, text, numbers->count + 1);
    const char *name = text ? jr_functions_text(names->functions, text) : "???";
    bool spaced = *name == ' '; /* readers drop leading spaces, which may be all of it */
    printf("%s=(%zu) %s%s\n", key, numbers->count, spaced ? "\\x20" : "", name + spaced);
}

static void print_function(Names *names, const JrTree *graph, const JrNode *node)
{
    const JrFunction *function = &names->functions->items[node->label];
    putchar('\n');
    print_name(names, "ob", OBJECTS, function->object);
    print_name(names, "fl", FILES, function->file);
    print_name(names, "fn", FUNCTIONS, function->name);
    printf("%" PRIu64 " %" PRIu64 "\n", function->line, node->figures.self);
    for (uint32_t i = node->first_child; i; i = graph->nodes[i].next_sibling) {
        const JrFigures *figures = &graph->nodes[i].figures;
        const JrFunction *callee = &names->functions->items[graph->nodes[i].label];
        print_name(names, "cob", OBJECTS, callee->object);
        print_name(names, "cfi", FILES, callee->file);
        print_name(names, "cfn", FUNCTIONS, callee->name);
        /* callgrind_annotate would charge the cost of 0 calls to the caller's self. */
        printf("calls=%" PRIu64 " %" PRIu64 "\n%" PRIu64 " %" PRIu64 "\n",
               figures->calls ? figures->calls : 1, callee->line, function->line, figures->total);
    }
}

static void print_header(const JrReading *reading, uint64_t whole)
{
    bool instr = reading->clock == JR_CLOCK_INSTR;
    printf("# callgrind format\nversion: 1\ncreator: jitreg-" PACKAGE_VERSION "\ncmd: %s\n",
           reading->command);
    if (reading->sampled)
        puts("desc: Calls: not counted in a sampled run, and each given as 1");
    if (!reading->complete)
        puts("desc: Trace: incomplete");
    printf("positions: line\nevent: %s\nevents: %s\nsummary: %" PRIu64 "\n",
           instr ? "Ir : Instructions" : "ns : Nanoseconds", instr ? "Ir" : "ns", whole);
}

void jr_export_callgrind(JrReading *reading, const JrOptions *options)
{
    JrTree contexts = jr_contexts_read(reading, options);
    uint32_t root = jr_functions_add_marker(&reading->functions, "all", NULL);
    JrTree graph = find_calls(&contexts, &reading->functions, root);
    print_header(reading, contexts.nodes[0].figures.total);
    Names names = {.functions = &reading->functions};
    for (size_t node = 1; node <= graph.count; node++)
        if (!graph.nodes[node].parent)
            print_function(&names, &graph, &graph.nodes[node]);
    for (Table table = 0; table < TABLES; table++)
        jr_map_free(&names.numbers[table], &jr_heap);
    jr_tree_free(&graph);
    jr_tree_free(&contexts);
}
