/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg diff`: what changed between two traces, by function name. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/code/groups.h"
#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/commands/diff_changes.h"
#include "jitreg/cli/commands/diff_first.h"
#include "jitreg/cli/console/columns.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/cli/reading/totals.h"

#define MEASURES "self|total|calls"

enum {
    SELF,
    TOTAL,
    CALLS
};

typedef struct {
    JrReading reading;
    unsigned measure;
    bool by_opcode;
    JrFunctionChange *changes;
    size_t count;
    size_t capacity;
    uint64_t wholes[2];
} Diff;

static uint64_t distance(const uint64_t values[2])
{
    return values[JR_NEW] > values[JR_OLD] ? values[JR_NEW] - values[JR_OLD]
                                           : values[JR_OLD] - values[JR_NEW];
}

static JrFigure show(const Diff *diff, uint64_t value, bool is_count)
{
    return is_count ? jr_count(value) : jr_amount(value, diff->reading.clock);
}

static JrFigure show_change(const Diff *diff, const uint64_t values[2], bool is_count)
{
    JrFigure figure = {"="};
    if (distance(values))
        snprintf(figure.text, sizeof figure.text, "%c%.40s",
                 values[JR_NEW] > values[JR_OLD] ? '+' : '-',
                 show(diff, distance(values), is_count).text);
    return figure;
}

static JrFigure show_ratio(const uint64_t values[2])
{
    JrFigure figure = {"="};
    if (distance(values) && (!values[JR_OLD] || !values[JR_NEW]))
        figure = values[JR_OLD] ? (JrFigure){"gone"} : (JrFigure){"new"};
    else if (distance(values))
        snprintf(figure.text, sizeof figure.text, "%c%.2f%%",
                 values[JR_NEW] > values[JR_OLD] ? '+' : '-',
                 jr_percent(distance(values), values[JR_OLD]));
    return figure;
}

static void read_side(Diff *diff, const JrOptions *options, int side)
{
    JrOptions one = *options;
    one.traces = (JrWords){.items = &options->traces.items[side], .count = 1};
    JrTotals totals =
        jr_groups_read(&diff->reading, &one, diff->by_opcode ? JR_BY_OPCODE : JR_BY_NAME);
    for (const JrRow *row = totals.rows; row < totals.rows + totals.count; row++) {
        const uint64_t values[] = {row->figures.self, row->figures.total, row->figures.calls};
        JR_COVER(diff->changes, diff->capacity, row->function);
        JrFunctionChange *change = &diff->changes[row->function];
        change->function = row->function;
        change->is_in[side] = true;
        change->values[side] = values[diff->measure];
        change->calls[side] = row->figures.calls;
    }
    diff->wholes[side] = diff->measure == CALLS ? totals.calls : totals.whole;
    free(totals.rows);
}

static void keep_changed(Diff *diff)
{
    JrFunctionChange *changes = diff->changes;
    size_t count = 0;
    for (size_t i = 0; i < diff->capacity; i++)
        if (changes[i].function)
            changes[count++] = changes[i];
    count = jr_changes_join(changes, count, &diff->reading.functions);
    for (size_t i = 0; i < count; i++)
        if (distance(changes[i].values) || distance(changes[i].calls))
            changes[diff->count++] = changes[i];
}

static int compare_changes(const void *first, const void *second, void *functions)
{
    const JrFunctionChange *a = first;
    const JrFunctionChange *b = second;
    int order = jr_descending(distance(a->values), distance(b->values));
    return order ? order : jr_compare_functions(functions, a->function, b->function);
}

static void print_change(const Diff *diff, JrColumns *columns, const JrFunctionChange *change,
                         bool with_calls)
{
    bool is_count = diff->measure == CALLS;
    bool worse = change->values[JR_NEW] > change->values[JR_OLD];
    jr_columns_cell(columns, show(diff, change->values[JR_OLD], is_count).text);
    jr_columns_cell(columns, show(diff, change->values[JR_NEW], is_count).text);
    if (columns->printing)
        fputs(jr_style(worse ? JR_STYLE_WORSE : JR_STYLE_BETTER), stdout);
    jr_columns_cell(columns, show_change(diff, change->values, is_count).text);
    jr_columns_cell(columns, show_ratio(change->values).text);
    if (columns->printing)
        fputs(jr_style(JR_STYLE_PLAIN), stdout);
    if (with_calls)
        jr_columns_cell(columns, show_change(diff, change->calls, true).text);
    if (!jr_columns_rest(columns))
        return;
    const JrFunctions *functions = &diff->reading.functions;
    uint32_t file = functions->items[change->function].file;
    fputs(jr_function_name(functions, change->function), stdout);
    if (change->has_namesake && file)
        printf("  %s%s%s", jr_style(JR_STYLE_FAINT), jr_functions_text(functions, file),
               jr_style(JR_STYLE_PLAIN));
    putchar('\n');
}

static void print_diff(const Diff *diff, uint64_t limit)
{
    static const char *const old_titles[] = {"Old self", "Old total", "Old calls"};
    static const char *const new_titles[] = {"New self", "New total", "New calls"};
    bool is_count = diff->measure == CALLS;
    bool with_calls = !is_count && !diff->reading.sampled && !diff->by_opcode;
    printf("From %s to %s%s (%s); %s changed\n", show(diff, diff->wholes[JR_OLD], is_count).text,
           show(diff, diff->wholes[JR_NEW], is_count).text, is_count ? " calls" : "",
           show_ratio(diff->wholes).text,
           jr_count_of(diff->count, diff->by_opcode ? "opcode" : "function").text);
    if (!diff->count)
        return;
    putchar('\n');
    const char *const titles[] = {old_titles[diff->measure],
                                  new_titles[diff->measure],
                                  "Change",
                                  "",
                                  with_calls ? "Calls" : NULL,
                                  diff->by_opcode ? "Opcode" : "Function"};
    JrColumns columns = {0};
    for (int pass = 0; pass < 2; pass++, columns.printing = true) {
        jr_columns_titles(&columns, titles, JR_COUNT(titles));
        for (size_t i = 0; i < diff->count && i < limit; i++)
            print_change(diff, &columns, &diff->changes[i], with_calls);
    }
    if (diff->count > limit)
        printf("... and %s more\n", jr_count(diff->count - limit).text);
}

static double parse_percent(const char *text)
{
    char *end = NULL;
    double percent = strtod(text, &end);
    if (end == text || end != text + strspn(text, "0123456789.") || (*end && strcmp(end, "%") != 0))
        jr_misuse("--fail-above takes a percentage such as 2 or 0.5, not '%s'", text);
    return percent;
}

/* A gate must not pass because a part of the new run is missing. */
static int judge(const Diff *diff, double allowed)
{
    const uint64_t *wholes = diff->wholes;
    if (!diff->reading.complete)
        jr_fail("--fail-above cannot judge a trace that is not complete");
    if (!wholes[JR_NEW])
        jr_fail("--fail-above has nothing to judge: nothing was measured in the new trace");
    if (wholes[JR_NEW] <= wholes[JR_OLD] ||
        (wholes[JR_OLD] && jr_percent(distance(wholes), wholes[JR_OLD]) <= allowed))
        return JR_STATUS_DONE;
    jr_inform("the whole grew by %s (%s), which is more than %g%%",
              show(diff, distance(wholes), diff->measure == CALLS).text, show_ratio(wholes).text,
              allowed);
    return JR_STATUS_REGRESSED;
}

static int run(const JrOptions *options)
{
    if (options->traces.count != 2)
        jr_misuse("`jitreg diff` takes two traces: OLD NEW");
    if (options->first)
        return jr_diff_first(options);
    double allowed = options->fail_above ? parse_percent(options->fail_above) : 0;
    Diff diff = {.reading = jr_reading_new(),
                 .measure = jr_choose("sort", options->sort, MEASURES),
                 .by_opcode = jr_choose("by", options->group, "function|opcode")};
    if (diff.by_opcode && diff.measure != SELF)
        jr_misuse("--by=opcode compares only self");
    JR_COVER(diff.changes, diff.capacity, 0);
    read_side(&diff, options, JR_OLD);
    read_side(&diff, options, JR_NEW);
    if (diff.measure == CALLS && diff.reading.sampled)
        jr_fail("these traces were recorded with --mode=sample, which counts no calls");
    if (diff.measure == TOTAL && diff.reading.flat)
        jr_fail("--mode=code keeps no totals; compare self or calls");
    keep_changed(&diff);
    qsort_r(diff.changes, diff.count, sizeof(JrFunctionChange), compare_changes,
            &diff.reading.functions);
    jr_terminal_page();
    print_diff(&diff, options->limit);
    int status = options->fail_above ? judge(&diff, allowed) : JR_STATUS_DONE;
    free(diff.changes);
    jr_reading_free(&diff.reading);
    return status;
}

const JrCommand jr_diff_command = {
    .name = "diff",
    .arguments = "[OPTIONS] OLD NEW",
    .summary = "What changed between two traces",
    .details = "Functions are matched by name. With --fail-above the status is 3 if the whole,\n"
               "or the part that the filters leave, grew by more. Record with --clock=instr for\n"
               "a result without noise.\n\n"
               "--first compares single calls, with the values that --values recorded. It shows\n"
               "the first that differs, and the status is then 3.\n\n"
               "Sort keys, which also choose what is compared: " MEASURES " [self]\n"
               "Groups: function|opcode [function]; opcode needs --mode=code\n\n"
               "Examples:\n"
               "  jitreg diff --first --jit-only good.trace bad.trace\n"
               "  jitreg diff before.trace after.trace -n 20\n"
               "  jitreg diff before.trace after.trace -F run_query --fail-above=2\n",
    .takes = JR_TAKES_FILTERS | JR_TAKES_FIRST | JR_TAKES_SORT | JR_TAKES_GROUP | JR_TAKES_LIMIT |
             JR_TAKES_FAIL_ABOVE,
    .run = run,
};
