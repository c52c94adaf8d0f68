/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg backtrace`: the stacks that led to a function, or those of a moment. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/cli/reading/contexts.h"
#include "jitreg/cli/reading/patterns.h"
#include "jitreg/cli/reading/totals.h"

/* Recursion n deep has n stacks of up to n frames, so each is cut to this many lines. */
enum {
    LINES_MAX = 100
};

/* Frames in a row of one function. */
typedef struct {
    uint32_t length;
    uint32_t caller; /* the node below them */
    uint32_t depth;  /* how many frames the whole stack has */
} Run;

static Run *find_runs(const JrTree *tree)
{
    Run *runs = jr_alloc(&jr_heap, tree->count + 1, sizeof *runs);
    for (size_t node = 1; node <= tree->count; node++) {
        uint32_t parent = tree->nodes[node].parent;
        Run below = runs[parent];
        bool recurs = tree->nodes[parent].label == tree->nodes[node].label;
        runs[node] =
            (Run){recurs ? below.length + 1 : 1, recurs ? below.caller : parent, below.depth + 1};
    }
    return runs;
}

static void print_frames(const JrFunctions *functions, uint32_t function, uint32_t number,
                         uint32_t count)
{
    JrFigure deep = {""};
    if (count > 1)
        snprintf(deep.text, sizeof deep.text, "  (%.30s deep)", jr_count(count).text);
    size_t used = (size_t)printf("  #%-3" PRIu32 " ", number) + strlen(deep.text);
    jr_print_function_in(functions, function, jr_terminal_room(used));
    puts(deep.text);
}

static void print_stack(const JrReading *reading, const JrTree *tree, const Run *runs,
                        uint32_t node, uint32_t lines)
{
    const JrFigures *figures = &tree->nodes[node].figures;
    fputs(jr_style(JR_STYLE_BOLD), stdout);
    if (!reading->sampled)
        printf("%s, ", jr_count_of(figures->calls, "call").text);
    printf("%s%s\n", jr_amount(figures->total, reading->clock).text, jr_style(JR_STYLE_PLAIN));
    uint32_t depth = runs[node].depth;
    for (; node && lines; node = runs[node].caller, lines--)
        print_frames(&reading->functions, tree->nodes[node].label, depth - runs[node].depth,
                     runs[node].length);
    if (node)
        printf("  ... %s further out; --depth shows more\n",
               jr_count_of(runs[node].depth, "frame").text);
}

static int compare_stacks(const void *first, const void *second, void *context)
{
    const JrNode *nodes = context;
    uint32_t a = *(const uint32_t *)first;
    uint32_t b = *(const uint32_t *)second;
    int order = jr_descending(nodes[a].figures.calls, nodes[b].figures.calls);
    if (!order)
        order = jr_descending(nodes[a].figures.total, nodes[b].figures.total);
    return order ? order : jr_descending(b, a);
}

static void show_function(JrReading *reading, const JrOptions *options)
{
    JrOptions filtered = *options;
    filtered.filter.functions.count = 0;
    filtered.filter.depth = 0;
    JrTree tree = jr_contexts_read(reading, &filtered);
    JrPatterns patterns = {.globs = options->filter.functions, .functions = &reading->functions};
    uint32_t *found = jr_alloc(&jr_heap, tree.count + 1, sizeof *found);
    size_t count = 0;
    for (uint32_t node = 1; node <= tree.count; node++)
        if (jr_patterns_match(&patterns, tree.nodes[node].label))
            found[count++] = node;
    jr_patterns_finish(&patterns);
    qsort_r(found, count, sizeof *found, compare_stacks, tree.nodes);
    Run *runs = find_runs(&tree);
    jr_terminal_page();
    for (size_t i = 0; i < count && i < options->limit; i++) {
        if (i)
            putchar('\n');
        print_stack(reading, &tree, runs, found[i],
                    options->filter.depth ? options->filter.depth : LINES_MAX);
    }
    if (count > options->limit)
        printf("\n... and %s more\n", jr_count(count - options->limit).text);
    free(runs);
    free(found);
    jr_tree_free(&tree);
}

/* In a range of no length, the frames that are cut at its end are the stacks, innermost first. */
typedef struct {
    JrReading *reading;
    JrFigure wait; /* of the stack about to be shown */
    uint32_t wait_track;
    uint32_t depth; /* of the stack being shown, or 0 */
    uint32_t function;
    uint32_t repeats;
    bool any;
} Moment;

static void keep_wait(void *context, const JrEvent *event)
{
    Moment *moment = context;
    if (event->kind == JR_EVENT_WAKE)
        snprintf(moment->wait.text, sizeof moment->wait.text, "waiting (%.30s)",
                 jr_wait_name(&moment->reading->trace, event).text);
    else if (event->kind == JR_EVENT_RESUME)
        moment->wait = (JrFigure){"suspended"};
    else
        return;
    moment->wait_track = event->track->index + 1;
}

static void start_stack(Moment *moment, const JrCall *call)
{
    const JrReading *reading = moment->reading;
    char *name = jr_track_name(&reading->trace, call->track);
    jr_terminal_page();
    printf("%s%s", moment->any ? "\n" : "", jr_style(JR_STYLE_BOLD));
    if (reading->several)
        printf("%s, ", reading->label);
    fputs(name, stdout);
    if (moment->wait_track == call->track->index + 1)
        printf(", %s", moment->wait.text);
    printf("%s\n", jr_style(JR_STYLE_PLAIN));
    free(name);
    moment->any = true;
    moment->depth = call->depth + 1;
}

static void end_run(Moment *moment, uint32_t frames_left)
{
    if (moment->repeats)
        print_frames(&moment->reading->functions, moment->function,
                     moment->depth - frames_left - moment->repeats, moment->repeats);
    moment->repeats = 0;
}

static void show_frame(void *context, const JrCall *call)
{
    Moment *moment = context;
    if (!(call->flags & JR_CALL_CUT))
        return;
    if (!moment->depth)
        start_stack(moment, call);
    if (call->function != moment->function)
        end_run(moment, call->depth + 1);
    moment->function = call->function;
    moment->repeats++;
    if (call->depth == 0) {
        end_run(moment, 0);
        moment->depth = 0;
    }
}

static void show_moment(JrReading *reading, const JrOptions *options)
{
    if (options->filter.from.option || options->filter.to.option ||
        options->filter.min_duration.option)
        jr_misuse("--at is one moment, so it goes with neither --time-range nor --min-duration");
    JrOptions filtered = *options;
    filtered.filter.from = filtered.filter.to = options->at;
    Moment moment = {.reading = reading};
    JrConsumer consumer = {.needs = JR_NEEDS_TIMELINE,
                           .sink = {NULL, show_frame, keep_wait, &moment}};
    jr_read(reading, &filtered, consumer);
    if (!moment.any)
        jr_warn("nothing is recorded of the calls at %s%s",
                jr_amount(options->at.value, reading->clock).text,
                reading->mode == JR_MODE_RING
                    ? "; a ring holds only the latest, and `jitreg info` says from when"
                    : "");
}

static int run(const JrOptions *options)
{
    if (!options->at.option && !options->filter.functions.count)
        jr_misuse("`jitreg backtrace` needs --function=GLOB or --at=TIME");
    JrReading reading = jr_reading_new();
    (options->at.option ? show_moment : show_function)(&reading, options);
    jr_reading_free(&reading);
    return JR_STATUS_DONE;
}

const JrCommand jr_backtrace_command = {
    .name = "backtrace",
    .arguments = "--function=GLOB | --at=TIME [OPTIONS] [TRACE...]",
    .summary = "The stacks that led to a function, or each thread's stack at a moment",
    .details = "Here --function picks the innermost frame, and --depth is the most lines shown\n"
               "of each of its stacks [100]. The stack with the most calls comes first.\n\n"
               "Examples:\n"
               "  jitreg backtrace --function=malloc -n 5\n"
               "  jitreg backtrace --at=1.5s\n",
    .takes = JR_TAKES_FILTERS | JR_TAKES_AT | JR_TAKES_LIMIT,
    .run = run,
};
