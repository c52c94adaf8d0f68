/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Callgrind's format: each function's self cost and the calls that it makes or, from --mode=code,
 * each instruction's count. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/code/frames.h"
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

static void print_header(const JrReading *reading, const char *positions, uint64_t whole)
{
    bool instr = reading->clock == JR_CLOCK_INSTR;
    printf("# callgrind format\nversion: 1\ncreator: jitreg-" PACKAGE_VERSION "\ncmd: %s\n",
           reading->command);
    if (reading->sampled)
        puts("desc: Calls: not counted in a sampled run, and each given as 1");
    if (!reading->complete)
        puts("desc: Trace: incomplete");
    printf("positions: %s\nevent: %s\nevents: %s\nsummary: %" PRIu64 "\n", positions,
           instr ? "Ir : Instructions" : "ns : Nanoseconds", instr ? "Ir" : "ns", whole);
}

static void free_names(Names *names)
{
    for (Table table = 0; table < TABLES; table++)
        jr_map_free(&names->numbers[table], &jr_heap);
}

void jr_export_callgrind(JrReading *reading, const JrOptions *options)
{
    JrTree contexts = jr_contexts_read(reading, options);
    uint32_t root = jr_functions_add_marker(&reading->functions, "all", NULL);
    JrTree graph = find_calls(&contexts, &reading->functions, root);
    print_header(reading, "line", contexts.nodes[0].figures.total);
    Names names = {.functions = &reading->functions};
    for (size_t node = 1; node <= graph.count; node++)
        if (!graph.nodes[node].parent)
            print_function(&names, &graph, &graph.nodes[node]);
    free_names(&names);
    jr_tree_free(&graph);
    jr_tree_free(&contexts);
}

/* The format has no inlined frames, so each is a call of "NAME (inlined)". */
typedef struct {
    Names names;
    JrFunctions *functions;
    JrMap inlined_names; /* a text, to that with its suffix */
    uint32_t name;       /* of the function that costs now go to */
    uint32_t file;
} Places;

static uint32_t frame_name(Places *places, const JrSourceFrame *frame)
{
    if (!frame->inlining)
        return frame->name;
    uint32_t text = (uint32_t)jr_map_get(&places->inlined_names, frame->name);
    if (!text) {
        char *name = jr_format("%s (inlined)", jr_functions_text(places->functions, frame->name));
        text = jr_functions_add_text(places->functions, name, strlen(name));
        jr_map_put(&places->inlined_names, &jr_heap, frame->name, text);
        free(name);
    }
    return text;
}

/* Readers tell functions apart by their `fl`, so code of another file is put under `fi`. */
static void go_to(Places *places, uint32_t name, uint32_t file, bool is_new)
{
    if (is_new || name != places->name) {
        print_name(&places->names, "fl", FILES, file);
        print_name(&places->names, "fn", FUNCTIONS, name);
    } else if (file != places->file) {
        print_name(&places->names, "fi", FILES, file);
    }
    places->name = name;
    places->file = file;
}

static bool is_recursive(const JrSourceFrame *frames, size_t index, size_t count)
{
    for (size_t outer = index + 1; outer + 1 < count; outer++)
        if (frames[outer].name == frames[index].name && frames[outer].file == frames[index].file)
            return true;
    return false;
}

static void print_instruction(Places *places, const JrCode *code, const JrBody *body,
                              const JrInstruction *ran)
{
    JrSourceFrame frames[JR_SOURCE_FRAMES_MAX];
    size_t count = jr_source_frames(code, places->functions, body, ran, frames);
    uint64_t address = ran->address - body->bias;
    for (size_t i = count; i-- > 0;) {
        go_to(places, frame_name(places, &frames[i]), frames[i].file, ran == body->instructions);
        if (i) {
            print_name(&places->names, "cfi", FILES, frames[i - 1].file);
            print_name(&places->names, "cfn", FUNCTIONS, frame_name(places, &frames[i - 1]));
            printf("calls=1 0x%" PRIx64 " %" PRIu32 "\n", address, frames[i - 1].line);
        }
        printf("0x%" PRIx64 " %" PRIu32 " %" PRIu64 "\n", address, frames[i].line,
               i && is_recursive(frames, i - 1, count) ? 0 : ran->count);
    }
}

void jr_export_code_callgrind(JrReading *reading, const JrCode *code)
{
    Places places = {.names.functions = &reading->functions, .functions = &reading->functions};
    print_header(reading, "instr line", code->selected);
    for (const JrBody *body = code->bodies; body < code->bodies + code->body_count; body++) {
        if (!body->is_selected)
            continue;
        putchar('\n');
        print_name(&places.names, "ob", OBJECTS, reading->functions.items[body->function].object);
        for (size_t i = 0; i < body->instruction_count; i++)
            print_instruction(&places, code, body, &body->instructions[i]);
    }
    jr_map_free(&places.inlined_names, &jr_heap);
    free_names(&places.names);
}
