/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A comparison as a table for the terminal. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/compare/writers.h"
#include "jitreg/cli/console/columns.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/labels.h"

static void print_distance(JrColumns *columns, const uint64_t values[2], JrClock clock,
                           bool is_count)
{
    uint64_t distance = jr_distance(values);
    is_count |= clock == JR_CLOCK_INSTR;
    JrFigure exact = is_count ? jr_count(distance) : jr_amount(distance, clock);
    JrFigure rounded = is_count ? jr_rounded_count(distance) : jr_rounded_amount(distance, clock);
    jr_columns_figure(columns, jr_signed(values, exact).text, jr_signed(values, rounded).text);
}

static void print_figures(const JrComparison *comparison, JrColumns *columns,
                          const JrFunctionChange *change, bool with_calls)
{
    const uint64_t *values = change->values;
    JrClock clock = comparison->reading.clock;
    bool is_count = comparison->measure == JR_MEASURE_CALLS;
    for (int side = JR_OLD; side <= JR_NEW; side++) {
        if (is_count)
            jr_columns_count(columns, values[side]);
        else
            jr_columns_amount(columns, values[side], clock);
    }
    if (columns->printing)
        fputs(jr_style(values[JR_NEW] > values[JR_OLD] ? JR_STYLE_WORSE : JR_STYLE_BETTER), stdout);
    print_distance(columns, values, clock, is_count);
    jr_columns_cell(columns, jr_growth(values).text);
    if (columns->printing)
        fputs(jr_style(JR_STYLE_PLAIN), stdout);
    if (with_calls) {
        jr_columns_spare(columns);
        print_distance(columns, change->calls, clock, true);
    }
}

static void print_name(const JrComparison *comparison, JrColumns *columns, JrLabels *labels,
                       uint32_t row)
{
    const JrFunctionChange *change = &comparison->changes[row];
    if (!columns->printing) {
        jr_columns_function(columns, &comparison->reading.functions, change->function, 0);
        return;
    }
    jr_columns_rest(columns);
    const char *mark = change->is_merged ? "  (merged)" : "";
    size_t room = jr_terminal_room(columns->used + strlen(mark));
    char *note = jr_format("%s%s", *change->detail ? "  " : "",
                           room == SIZE_MAX ? change->detail : basename(change->detail));
    if (room == SIZE_MAX)
        printf("%s%s%s", change->name, note, mark);
    else
        printf("%s%s", jr_label(labels, row + 1, change->name, note, MAX(room, 1)).text, mark);
    putchar('\n');
    free(note);
}

static void print_table(const JrComparison *comparison, uint64_t limit)
{
    static const char *const old_titles[] = {"Old self", "Old total", "Old calls"};
    static const char *const new_titles[] = {"New self", "New total", "New calls"};
    bool by_opcode = comparison->detail == JR_SIDE_OPCODES;
    bool with_calls =
        comparison->measure != JR_MEASURE_CALLS && jr_comparison_has_calls(comparison);
    const char *const titles[] = {
        old_titles[comparison->measure], new_titles[comparison->measure],  "Change", "",
        with_calls ? "Calls" : NULL,     by_opcode ? "Opcode" : "Function"};
    JrColumns columns = {0};
    JrLabels labels = {0};
    for (int pass = 0; pass < 2; pass++, columns.printing = true) {
        jr_columns_titles(&columns, titles, JR_COUNT(titles));
        for (uint32_t i = 0; i < comparison->count && i < limit; i++) {
            print_figures(comparison, &columns, &comparison->changes[i], with_calls);
            print_name(comparison, &columns, &labels, i);
        }
    }
    if (comparison->count > limit)
        printf("... and %s more\n", jr_count(comparison->count - limit).text);
    jr_columns_finish(&columns);
    jr_labels_free(&labels);
}

/* Unchanged ones too, since what one of their functions gained another may have lost. */
static void print_merged(const JrComparison *comparison)
{
    size_t merged = 0;
    for (size_t i = 0; i < comparison->count + comparison->unchanged_count; i++)
        merged += comparison->changes[i].is_merged;
    if (merged)
        printf("\n" JR_MERGED_NOTE ".\nThis comparison has %s; --exact-names keeps them apart.\n",
               jr_count_of(merged, "such row").text);
}

void jr_write_comparison_text(JrComparison *comparison, const JrVerdict *verdict,
                              const JrOptions *options)
{
    (void)verdict;
    const uint64_t *wholes = comparison->wholes;
    const char *noun = comparison->detail == JR_SIDE_OPCODES ? "opcode" : "function";
    int used =
        printf("From %s to %s%s (%s)", jr_comparison_amount(comparison, wholes[JR_OLD]).text,
               jr_comparison_amount(comparison, wholes[JR_NEW]).text,
               comparison->measure == JR_MEASURE_CALLS ? " calls" : "", jr_growth(wholes).text);
    char *changed = jr_format("%s changed", jr_count_of(comparison->count, noun).text);
    jr_columns_end_heading(used, changed);
    free(changed);
    if (comparison->count) {
        putchar('\n');
        print_table(comparison, options->limit);
    }
    print_merged(comparison);
}
