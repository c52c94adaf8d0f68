/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads both sides, has their functions matched, and adds up each match. */
#include "jitreg/cli/compare/comparison.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/compare/origins.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/reading/tiers.h"

static uint32_t add_text(JrFunctions *functions, const char *text)
{
    return jr_functions_add_text(functions, text, strlen(text));
}

static bool has_only_an_address(const JrFunction *function)
{
    return (function->flags & JR_FUNCTION_JIT) && (function->flags & JR_FUNCTION_UNNAMED);
}

static void find_origin(JrCandidate *candidate, JrFunctions *functions, const JrFunction *function)
{
    JrOrigin origin = jr_origin_of(jr_functions_text(functions, function->name));
    /* Some names have only the last part of their file's path. */
    const char *file = jr_functions_text(functions, function->file);
    bool has_more = *origin.path && strcmp(basename(file), origin.path) == 0;
    candidate->stem = add_text(functions, origin.stem);
    candidate->path = has_more ? function->file : add_text(functions, origin.path);
    candidate->line = origin.line;
    candidate->column = origin.column;
    jr_origin_free(&origin);
}

static JrCandidate describe(JrComparison *comparison, uint32_t side, uint32_t index)
{
    JrFunctions *functions = &comparison->reading.functions;
    const JrFunction *function = &functions->items[index];
    JrCandidate candidate = {.function = index, .side = side, .stem = function->name};
    if ((function->flags & JR_FUNCTION_STATIC) && function->file)
        candidate.path = function->file;
    else if (comparison->exact_names)
        return candidate;
    else if ((function->flags & JR_FUNCTION_JIT) && !has_only_an_address(function))
        find_origin(&candidate, functions, function);
    else
        candidate.path = function->object;
    if (has_only_an_address(function))
        candidate.stem = add_text(functions, "<unnamed generated code>");
    return candidate;
}

static int compare_matches(const void *first, const void *second, void *functions)
{
    const JrCandidate *a = first;
    const JrCandidate *b = second;
    int order = jr_descending(2 * (uint64_t)b->match + b->side, 2 * (uint64_t)a->match + a->side);
    return order ? order : jr_compare_functions(functions, a->function, b->function);
}

/* To be freed. */
static char *name_of(const JrFunctionChange *change, const JrFunctions *functions)
{
    const JrCandidate *last = &change->parts[change->part_count - 1];
    const JrFunction *function = &functions->items[last->function];
    const char *name = jr_functions_text(functions, function->name);
    if (change->is_merged || has_only_an_address(function)) {
        const char *path = jr_functions_text(functions, last->path);
        return jr_format("%s%s%s", jr_functions_text(functions, last->stem), *path ? " " : "",
                         path);
    }
    for (const JrCandidate *part = change->parts; part < last; part++)
        if (functions->items[part->function].name != function->name)
            return jr_name_without_tier(name);
    return jr_format("%s", name);
}

static void give_name(JrComparison *comparison, JrFunctionChange *change)
{
    JrFunctions *functions = &comparison->reading.functions;
    const JrCandidate *last = &change->parts[change->part_count - 1];
    JrFunction function = functions->items[last->function];
    change->function = last->function;
    if (!comparison->exact_names) {
        change->is_merged =
            last->is_doubtful || (has_only_an_address(&function) && change->part_count > 1);
        char *name = name_of(change, functions);
        function.name = add_text(functions, name);
        change->function = jr_functions_add(functions, function);
        free(name);
    }
    change->name = jr_function_name(functions, change->function);
    bool has_detail = last->has_namesake && last->stem == function.name;
    change->detail = jr_functions_text(functions, has_detail ? last->path : 0);
}

/* Leaves `changes` in the order of the matches. */
static size_t find_changes(JrComparison *comparison)
{
    JrFunctions *functions = &comparison->reading.functions;
    const JrSide *sides = comparison->sides;
    size_t count = 0;
    JrCandidate *candidates = comparison->candidates = jr_alloc(
        &jr_heap, sides[JR_OLD].totals.count + sides[JR_NEW].totals.count + 1, sizeof *candidates);
    for (uint32_t side = JR_OLD; side <= JR_NEW; side++)
        for (size_t i = 0; i < sides[side].totals.count; i++)
            candidates[count++] = describe(comparison, side, sides[side].totals.rows[i].function);
    size_t matches = jr_match(candidates, count, &functions->texts);
    qsort_r(candidates, count, sizeof *candidates, compare_matches, functions);
    comparison->changes = jr_alloc(&jr_heap, matches + 1, sizeof(JrFunctionChange));
    for (size_t i = 0; i < count; i++) {
        JrFunctionChange *change = &comparison->changes[candidates[i].match - 1];
        if (!change->part_count++)
            change->parts = &candidates[i];
    }
    for (size_t i = 0; i < matches; i++)
        give_name(comparison, &comparison->changes[i]);
    return matches;
}

static void index_rows(JrComparison *comparison, size_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const JrFunctionChange *change = &comparison->changes[i];
        for (size_t part = 0; part < change->part_count; part++)
            comparison->rows[change->parts[part].side][change->parts[part].function] = i;
    }
}

/* A call within another of its row, such as one tier's within another's, counts once. */
static void add_totals(JrComparison *comparison, int side, size_t count)
{
    const JrTree *tree = &comparison->sides[side].contexts;
    uint32_t *open = jr_alloc(&jr_heap, count + 1, sizeof *open);
    for (JrWalk walk = {0}; jr_tree_walk(tree, &walk);) {
        const JrNode *node = &tree->nodes[walk.node];
        uint32_t row = comparison->rows[side][node->label];
        if (!walk.leaving)
            open[row]++;
        else if (--open[row] == 0)
            comparison->changes[row].values[side] += node->figures.total;
    }
    free(open);
}

static void add_figures(JrComparison *comparison, int side, size_t count)
{
    const JrTotals *totals = &comparison->sides[side].totals;
    JrMeasure measure = comparison->measure;
    for (const JrRow *row = totals->rows; row < totals->rows + totals->count; row++) {
        JrFunctionChange *change = &comparison->changes[comparison->rows[side][row->function]];
        change->calls[side] += row->figures.calls;
        if (measure != JR_MEASURE_TOTAL)
            change->values[side] +=
                measure == JR_MEASURE_SELF ? row->figures.self : row->figures.calls;
    }
    if (measure == JR_MEASURE_TOTAL)
        add_totals(comparison, side, count);
    comparison->wholes[side] = measure == JR_MEASURE_CALLS ? totals->calls : totals->whole;
}

static bool differs(const JrFunctionChange *change)
{
    return jr_distance(change->values) || jr_distance(change->calls);
}

static int compare_changes(const void *first, const void *second, void *functions)
{
    const JrFunctionChange *a = first;
    const JrFunctionChange *b = second;
    int order = jr_descending(jr_distance(a->values), jr_distance(b->values));
    order = order ? order : differs(b) - differs(a);
    order = order ? order : jr_compare_functions(functions, a->function, b->function);
    return order ? order : (a->parts > b->parts) - (a->parts < b->parts);
}

void jr_compare(JrComparison *comparison, const JrOptions *options)
{
    JrReading *reading = &comparison->reading;
    *reading = jr_reading_new();
    for (int side = JR_OLD; side <= JR_NEW; side++)
        comparison->sides[side] =
            jr_side_read(reading, options, options->traces.items[side], comparison->detail);
    if (comparison->measure == JR_MEASURE_CALLS && reading->sampled)
        jr_fail("these traces were recorded with --mode=sample, which counts no calls");
    size_t count = find_changes(comparison);
    for (int side = JR_OLD; side <= JR_NEW; side++)
        comparison->rows[side] = jr_alloc(&jr_heap, reading->functions.count + 1, sizeof(uint32_t));
    index_rows(comparison, count);
    add_figures(comparison, JR_OLD, count);
    add_figures(comparison, JR_NEW, count);
    qsort_r(comparison->changes, count, sizeof(JrFunctionChange), compare_changes,
            &reading->functions);
    index_rows(comparison, count);
    while (comparison->count < count && differs(&comparison->changes[comparison->count]))
        comparison->count++;
    comparison->unchanged_count = count - comparison->count;
}

void jr_comparison_free(JrComparison *comparison)
{
    for (int side = JR_OLD; side <= JR_NEW; side++) {
        jr_side_free(&comparison->sides[side]);
        free(comparison->rows[side]);
    }
    free(comparison->changes);
    free(comparison->candidates);
    jr_reading_free(&comparison->reading);
}

JrFigure jr_comparison_amount(const JrComparison *comparison, uint64_t value)
{
    return comparison->measure == JR_MEASURE_CALLS ? jr_count(value)
                                                   : jr_amount(value, comparison->reading.clock);
}

JrFigure jr_signed(const uint64_t values[2], JrFigure distance)
{
    JrFigure figure = {"="};
    if (jr_distance(values))
        snprintf(figure.text, sizeof figure.text, "%c%.40s",
                 values[JR_NEW] > values[JR_OLD] ? '+' : '-', distance.text);
    return figure;
}

JrFigure jr_growth(const uint64_t values[2])
{
    if (jr_distance(values) && (!values[JR_OLD] || !values[JR_NEW]))
        return values[JR_OLD] ? (JrFigure){"gone"} : (JrFigure){"new"};
    JrFigure figure = {0};
    double percent = jr_percent(jr_distance(values), values[JR_OLD]);
    snprintf(figure.text, sizeof figure.text, "%.*f%%", percent < 0.1 ? 4 : 2, percent);
    return jr_signed(values, figure);
}
