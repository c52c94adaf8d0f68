/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg diff`: what changed between two runs, and whether a gate lets it pass. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/commands/diff_first.h"
#include "jitreg/cli/compare/writers.h"

#define FORMATS "text|json|markdown|flamegraph"
#define GROUPS "function|opcode|inline"

enum {
    FAILURES_NAMED = 5
};

/* In the order of FORMATS. */
static const struct {
    JrComparisonWriter *write;
    const char *ending; /* of a file's name, which stands in for --format */
} formats[] = {
    {jr_write_comparison_text, ".txt"},
    {jr_write_comparison_json, ".json"},
    {jr_write_comparison_markdown, ".md"},
    {jr_write_comparison_flamegraph, ".svg"},
};

static JrComparisonWriter *choose_writer(const JrOptions *options)
{
    const char *ending = options->output && !options->format ? strrchr(options->output, '.') : NULL;
    for (size_t i = 0; ending && i < JR_COUNT(formats); i++)
        if (strcasecmp(ending, formats[i].ending) == 0)
            return formats[i].write;
    return formats[jr_choose("format", options->format, FORMATS)].write;
}

static double parse_percent(const char *option, const char *text, double otherwise)
{
    if (!text)
        return otherwise;
    char *end = NULL;
    double percent = strtod(text, &end);
    if (end == text || end != text + strspn(text, "0123456789.") || (*end && strcmp(end, "%") != 0))
        jr_misuse("--%s takes a percentage such as 2 or 0.5, not '%s'", option, text);
    return percent;
}

static JrLimits parse_limits(const JrOptions *options)
{
    if (options->min_share && !options->fail_function_above)
        jr_misuse("--min-share goes with --fail-function-above");
    JrLimits limits = {
        .whole = parse_percent("fail-above", options->fail_above, -1),
        .function = parse_percent("fail-function-above", options->fail_function_above, -1),
        .min_share = parse_percent("min-share", options->min_share, 0.5),
    };
    if (limits.min_share > 100)
        jr_misuse("--min-share is a part of the whole, so it is at most 100");
    return limits;
}

static JrComparison plan(const JrOptions *options, bool draws)
{
    static const JrSideDetail groups[] = {JR_SIDE_FUNCTIONS, JR_SIDE_OPCODES, JR_SIDE_INLINES};
    JrSideDetail detail = groups[jr_choose("by", options->group, GROUPS)];
    JrMeasure measure = jr_choose("sort", options->sort, JR_MEASURES);
    bool drops = options->not_categories.count;
    if (detail != JR_SIDE_FUNCTIONS && measure != JR_MEASURE_SELF)
        jr_misuse("--by=%s compares only self", options->group);
    if (detail != JR_SIDE_FUNCTIONS && (draws || drops))
        jr_misuse("--by=%s cannot go with a flame graph or --not-category", options->group);
    if (draws && measure == JR_MEASURE_CALLS)
        jr_misuse("a flame graph does not compare calls");
    if (options->category_files.count && !drops)
        jr_misuse("--categories goes with --not-category");
    if (draws || drops || measure == JR_MEASURE_TOTAL)
        detail = JR_SIDE_CONTEXTS;
    return (JrComparison){
        .measure = measure, .detail = detail, .exact_names = options->exact_names};
}

/* On stderr whatever the format, so that the log of a job says why it failed. */
static int announce(const JrComparison *comparison, const JrVerdict *verdict)
{
    for (size_t i = 0; i < verdict->warnings.count; i++)
        jr_warn("%s", verdict->warnings.at[i]);
    if (verdict->outcome == JR_NO_GATE || verdict->outcome == JR_PASSED)
        return JR_STATUS_DONE;
    for (size_t i = 0; i < verdict->reasons.count; i++)
        jr_inform("%s", verdict->reasons.at[i]);
    for (size_t i = 0, named = 0; i < comparison->count && named < FAILURES_NAMED; i++) {
        const JrFunctionChange *change = &comparison->changes[i];
        if (change->has_failed)
            jr_inform("  %s  %s%s%s%s", jr_growth(change->values).text, change->name,
                      *change->detail ? " in " : "", change->detail,
                      change->is_merged ? " (merged)" : "");
        named += change->has_failed;
    }
    return verdict->outcome == JR_FAILED ? JR_STATUS_REGRESSED : JR_STATUS_FAILED;
}

static int run(const JrOptions *options)
{
    if (options->traces.count != 2)
        jr_misuse("`jitreg diff` takes two traces, or two directories of them: OLD NEW");
    if (options->first)
        return jr_diff_first(options);
    JrLimits limits = parse_limits(options);
    JrComparisonWriter *write = choose_writer(options);
    JrComparison comparison = plan(options, write == jr_write_comparison_flamegraph);
    jr_compare(&comparison, options);
    JrVerdict verdict = jr_judge(&comparison, limits);
    jr_terminal_page();
    write(&comparison, &verdict, options);
    int status = announce(&comparison, &verdict);
    jr_verdict_free(&verdict);
    jr_comparison_free(&comparison);
    return status;
}

const JrCommand jr_diff_command = {
    .name = "diff",
    .arguments = "[OPTIONS] OLD NEW",
    .summary = "What changed between two traces",
    .details = "OLD and NEW are traces, or directories whose traces are added up. Functions are\n"
               "matched across folders, line numbers and tiers.\n\n"
               "The status is 3 if the whole, or the part that the filters leave, grew by more\n"
               "than --fail-above, or a function by more than --fail-function-above. A function\n"
               "with less than 0.5% of the new whole is too small to fail. For counts that\n"
               "repeat, record with `jitreg record --repeatable`.\n\n"
               "--first compares single calls, with the values that --values recorded. It shows\n"
               "the first that differs, and the status is then 3.\n\n"
               "Formats: " FORMATS " [text, or by the name of the file]\n"
               "Sort keys, which also choose what is compared: " JR_MEASURES " [self]\n"
               "Groups: " GROUPS " [function]; the last two need --mode=code\n\n"
               "Examples:\n"
               "  jitreg diff before.trace after.trace -n 20\n"
               "  jitreg diff before.trace after.trace -F run_query --fail-above=2\n"
               "  jitreg diff before after --fail-function-above=5 --format=markdown\n"
               "  jitreg diff before after --not-category=compiler,naming --fail-above=1\n"
               "  jitreg diff before after -o changes.svg\n"
               "  jitreg diff --first --jit-only good.trace bad.trace\n",
    .takes = JR_TAKES_FILTERS | JR_TAKES_FIRST | JR_TAKES_CATEGORIES | JR_TAKES_FORMAT |
             JR_TAKES_SORT | JR_TAKES_GROUP | JR_TAKES_LIMIT | JR_TAKES_FAIL_ABOVE,
    .run = run,
};
