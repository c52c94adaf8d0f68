/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg report`: calls, self and total by function. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/code/groups.h"
#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/console/columns.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/cli/reading/totals.h"

#define SORT_KEYS "self|total|calls|waited|shortest|mean|longest|name"
#define GROUPS "function|object|thread|line|process|inline|opcode|emitter|category"

enum {
    SORT_SHORTEST = 4
};

typedef struct {
    JrReading reading;
    JrGrouping grouping;
    unsigned sort; /* a place in SORT_KEYS */
    bool hides_callees;
    JrTotals totals;
    size_t shown;
} Report;

static const char *const group_nouns[] = {"function", "object",  "thread",
                                          "line",     "process", "source function",
                                          "opcode",   "emitter", "category"};
static const char *const group_plurals[] = {"functions", "objects",   "threads",
                                            "lines",     "processes", "source functions",
                                            "opcodes",   "emitters",  "categories"};

static bool has_calls(const Report *report)
{
    return !report->reading.sampled && !report->totals.only_self;
}

/* Categories call each other all the time, so their other figures say little. */
static bool shows_only_self(const Report *report)
{
    return report->grouping == JR_BY_CATEGORY && report->sort == 0;
}

static uint64_t sort_key(const JrRow *row, unsigned sort)
{
    const JrFigures *f = &row->figures;
    const uint64_t keys[] = {f->self,     f->total,         f->calls,   f->waited,
                             f->shortest, jr_row_mean(row), f->longest, 0};
    return keys[sort];
}

static int compare_rows(const void *first, const void *second, void *context)
{
    const Report *report = context;
    const JrRow *a = first;
    const JrRow *b = second;
    int order = jr_descending(sort_key(a, report->sort), sort_key(b, report->sort));
    return order ? order
                 : jr_compare_functions(&report->reading.functions, a->function, b->function);
}

/* A caller that does not fit goes on a line of its own. */
static void print_emitter(const char *names, size_t indent)
{
    size_t used = indent;
    for (const char *end = names; *names; names = end) {
        end = strstr(names + 1, " < ");
        end = end ? end : strchr(names, '\0');
        if (used > indent && (size_t)(end - names) > jr_terminal_room(used)) {
            printf("\n%*s", (int)indent, "");
            used = indent;
        }
        used += (size_t)printf("%.*s", (int)(end - names), names);
    }
    putchar('\n');
}

static void print_text_row(const Report *report, JrColumns *columns, const JrRow *row, bool waits,
                           bool spread)
{
    JrClock clock = report->reading.clock;
    const uint64_t durations[] = {row->figures.shortest, jr_row_mean(row), row->figures.longest};
    jr_columns_amount(columns, row->figures.self, clock);
    jr_columns_cell(columns, jr_share(row->figures.self, report->totals.whole).text);
    if (!report->reading.flat && !shows_only_self(report))
        jr_columns_amount(columns, row->figures.total, clock);
    if (waits && row->figures.waited)
        jr_columns_amount(columns, row->figures.waited, clock);
    else if (waits)
        jr_columns_cell(columns, "-");
    if (has_calls(report) && !shows_only_self(report))
        jr_columns_count(columns, row->figures.calls);
    for (size_t i = 0; spread && i < JR_COUNT(durations); i++) {
        if (report->sort != SORT_SHORTEST + i)
            jr_columns_spare(columns);
        if (row->whole_calls)
            jr_columns_amount(columns, durations[i], clock);
        else
            jr_columns_cell(columns, "-");
    }
    /* An emitter is several names, each of which is short already. */
    if (report->grouping != JR_BY_EMITTER)
        jr_columns_function(columns, &report->reading.functions, row->function, 0);
    else if (jr_columns_rest(columns))
        print_emitter(jr_function_name(&report->reading.functions, row->function), columns->used);
}

static void print_summary(const Report *report)
{
    const JrTotals *totals = &report->totals;
    int used = printf("%s", jr_amount(totals->whole, report->reading.clock).text);
    if (report->reading.sampled)
        used += printf(" sampled");
    else
        used += printf(", %s", jr_count_of(totals->calls, "call").text);
    used += printf(", %s %s", jr_count(totals->count).text,
                   (totals->count == 1 ? group_nouns : group_plurals)[report->grouping]);
    char *share = jr_format("%s in JIT code",
                            totals->jit ? jr_share(totals->jit, totals->whole).text : "none");
    jr_columns_end_heading(
        used, report->hides_callees ? "self includes the callees that were left out" : share);
    free(share);
}

static void print_text(const Report *report)
{
    static const char *const group_titles[] = {"Function", "Object",  "Thread",
                                               "Line",     "Process", "Source function",
                                               "Opcode",   "Emitter", "Category"};
    const JrTotals *totals = &report->totals;
    bool sampled = report->reading.sampled;
    bool spread = !sampled && !report->reading.flat && report->grouping == JR_BY_FUNCTION;
    bool waits = false;
    bool brief = shows_only_self(report);
    for (size_t i = 0; i < report->shown && !brief; i++)
        waits |= totals->rows[i].figures.waited != 0;
    print_summary(report);
    if (!totals->count)
        return;
    putchar('\n');
    const char *const titles[] = {"Self",
                                  "Share",
                                  report->reading.flat || brief ? NULL : "Total",
                                  waits ? "Waited" : NULL,
                                  has_calls(report) && !brief ? "Calls" : NULL,
                                  spread ? "Shortest" : NULL,
                                  spread ? "Mean" : NULL,
                                  spread ? "Longest" : NULL,
                                  group_titles[report->grouping]};
    JrColumns columns = {0};
    for (int pass = 0; pass < 2; pass++, columns.printing = true) {
        jr_columns_titles(&columns, titles, JR_COUNT(titles));
        for (size_t i = 0; i < report->shown; i++)
            print_text_row(report, &columns, &totals->rows[i], waits, spread);
    }
    if (report->shown < totals->count)
        printf("... and %s more\n", jr_count(totals->count - report->shown).text);
    jr_columns_finish(&columns);
}

/* The columns of both CSV and JSON. */
typedef struct {
    const char *name;
    const char *text; /* or else a number, unless it is not known */
    uint64_t number;
    bool known;
    bool is_flag;
} Field;

static void print_fields(const Report *report, const JrRow *row, bool json)
{
    const JrFunctions *functions = &report->reading.functions;
    const JrFunction *function = &functions->items[row->function];
    const Field fields[] = {
        {"name", jr_functions_text(functions, function->name), 0, true, false},
        {"object", jr_functions_text(functions, function->object), 0, true, false},
        {"jit", NULL, function->flags & JR_FUNCTION_JIT, true, true},
        {"calls", NULL, row->figures.calls, has_calls(report), false},
        {"self", NULL, row->figures.self, true, false},
        {"total", NULL, row->figures.total, !report->reading.flat, false},
        {"waited", NULL, row->figures.waited, true, false},
        {"shortest", NULL, row->figures.shortest, row->whole_calls != 0, false},
        {"mean", NULL, jr_row_mean(row), row->whole_calls != 0, false},
        {"longest", NULL, row->figures.longest, row->whole_calls != 0, false},
        {"file", jr_functions_text(functions, function->file), 0, function->file != 0, false},
        {"line", NULL, function->line, function->file && function->line, false},
    };
    for (const Field *field = fields; field < fields + JR_COUNT(fields); field++) {
        if (field != fields)
            fputs(json ? ", " : ",", stdout);
        if (json)
            printf("\"%s\": ", field->name);
        if (!field->known)
            fputs(json ? "null" : "", stdout);
        else if (field->text)
            (json ? jr_print_json : jr_print_csv)(field->text);
        else if (field->is_flag)
            fputs(field->number ? "true" : "false", stdout);
        else
            printf("%" PRIu64, field->number);
    }
}

static void print_csv(const Report *report)
{
    puts("name,object,jit,calls,self,total,waited,shortest,mean,longest,file,line");
    for (size_t i = 0; i < report->shown; i++) {
        print_fields(report, &report->totals.rows[i], false);
        putchar('\n');
    }
}

static void print_json(const Report *report)
{
    const JrReading *reading = &report->reading;
    printf("{\"clock\": \"%s\", \"mode\": \"%s\", \"complete\": %s, \"total\": %" PRIu64
           ", \"jit_self\": %" PRIu64 ",\n \"%s\": [",
           jr_clock_name(reading->clock), jr_mode_name(reading->mode),
           reading->complete ? "true" : "false", report->totals.whole, report->totals.jit,
           report->grouping == JR_BY_INLINE ? "inlines" : group_plurals[report->grouping]);
    for (size_t i = 0; i < report->shown; i++) {
        fputs(i ? ",\n  {" : "\n  {", stdout);
        print_fields(report, &report->totals.rows[i], true);
        putchar('}');
    }
    puts("]}");
}

static int run(const JrOptions *options)
{
    static void (*const printers[])(const Report *) = {print_text, print_csv, print_json};
    unsigned format = jr_choose("format", options->format, "text|csv|json");
    Report report = {.reading = jr_reading_new()};
    report.grouping = (JrGrouping)jr_choose("by", options->group, GROUPS);
    if (report.grouping != JR_BY_EMITTER &&
        (options->emitter_depth || options->emitter_skips.count))
        jr_misuse("--emitter-depth and --emitter-skip need --by=emitter");
    report.sort = jr_choose("sort", options->sort, SORT_KEYS);
    if (options->category_files.count && report.grouping != JR_BY_CATEGORY)
        jr_misuse("--categories goes with --by=category");
    report.totals = jr_groups_read(&report.reading, options, report.grouping);
    const JrFilterOptions *filter = &options->filter;
    report.hides_callees = filter->not_functions.count || filter->depth ||
                           filter->min_duration.value || filter->jit_only;
    report.hides_callees &= report.reading.mode != JR_MODE_CODE;
    if (report.reading.flat && options->sort && !strstr("self|calls|name", options->sort))
        jr_fail("--mode=code keeps no figures for --sort=%s; sort by self, calls or name",
                options->sort);
    if (report.totals.only_self && options->sort && strcmp(options->sort, "calls") == 0)
        jr_fail("--by=%s counts no calls; sort by self or name", options->group);
    if (report.grouping == JR_BY_LINE && !report.reading.sampled && !report.totals.only_self)
        jr_inform("each function is charged to its first line; --mode=code and --mode=sample tell "
                  "lines apart");
    report.shown = report.totals.count < options->limit ? report.totals.count : options->limit;
    qsort_r(report.totals.rows, report.totals.count, sizeof(JrRow), compare_rows, &report);
    jr_terminal_page();
    printers[format](&report);
    free(report.totals.rows);
    jr_reading_free(&report.reading);
    return JR_STATUS_DONE;
}

const JrCommand jr_report_command = {
    .name = "report",
    .arguments = "[OPTIONS] [TRACE...]",
    .summary = "Calls, self and total by function",
    .details = "Self is spent in the function itself. Total adds what it calls, and counts\n"
               "recursion once. Neither includes waiting, except in samples of real time.\n"
               "Several traces are added up. Inline, opcode and emitter need --mode=code.\n"
               "A category is a part of a runtime, such as its compiler or its collector.\n\n"
               "Formats: text|csv|json [text]\n"
               "Groups: " GROUPS "\n        [function]\n"
               "Sort keys: " SORT_KEYS " [self]\n\n"
               "Examples:\n"
               "  jitreg report -n 20\n"
               "  jitreg report --by=category\n"
               "  jitreg report --jit-only --sort=calls\n"
               "  jitreg report --by=object --format=json jitreg.out.*\n",
    .takes = JR_TAKES_FILTERS | JR_TAKES_FORMAT | JR_TAKES_SORT | JR_TAKES_GROUP | JR_TAKES_LIMIT |
             JR_TAKES_CATEGORIES | JR_TAKES_EMITTERS,
    .run = run,
};
