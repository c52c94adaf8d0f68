/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg calls`: single calls of chosen functions, the slowest first. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/console/columns.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/cli/console/shorten.h"
#include "jitreg/cli/console/value_text.h"
#include "jitreg/cli/files/input.h"
#include "jitreg/cli/reading/patterns.h"
#include "jitreg/cli/reading/reading.h"
#include "jitreg/cli/setup/list.h"

#define ORDERS "duration|start"

typedef struct {
    uint64_t start;
    uint64_t end;
    uint64_t total;
    uint64_t waited;
    uint64_t number; /* in order of entry */
    uint32_t function;
    uint32_t thread;
    uint32_t flags;
    uint32_t pid;
    const char *trace; /* its path, or NULL if that was left out */
    char *values;      /* as they follow the name; or NULL */
} Call;

typedef struct {
    uint64_t number;
    JrValues *arguments;
} OpenCall;

typedef struct {
    OpenCall *items;
    size_t count;
    size_t capacity;
} OpenCalls;

typedef struct {
    const JrOptions *options;
    JrReading reading;
    JrPatterns wanted;
    bool by_start;
    OpenCalls *stacks; /* by track */
    size_t stack_capacity;
    uint64_t seen;
    Call *rows; /* at most twice the limit */
    size_t count;
    size_t capacity;
    bool has_waits;
} Calls;

static int compare_calls(const void *first, const void *second, void *context)
{
    const Call *a = first;
    const Call *b = second;
    if (!((const Calls *)context)->by_start && a->total != b->total)
        return a->total < b->total ? 1 : -1;
    if (a->trace == b->trace && a->start != b->start)
        return a->start > b->start ? 1 : -1;
    return (a->number > b->number) - (a->number < b->number);
}

static void keep_first(Calls *calls)
{
    if (calls->count)
        qsort_r(calls->rows, calls->count, sizeof *calls->rows, compare_calls, calls);
    while (calls->count > calls->options->limit)
        free(calls->rows[--calls->count].values);
}

static void on_enter(void *context, const JrCall *call)
{
    Calls *calls = context;
    if (!jr_patterns_match(&calls->wanted, call->function))
        return;
    JR_COVER(calls->stacks, calls->stack_capacity, call->track->index);
    OpenCalls *open = &calls->stacks[call->track->index];
    JR_COVER(open->items, open->capacity, open->count);
    open->items[open->count++] = (OpenCall){calls->seen++, jr_values_copy(&jr_heap, call->values)};
}

static void on_return(void *context, const JrCall *call)
{
    Calls *calls = context;
    if (!jr_patterns_match(&calls->wanted, call->function))
        return;
    OpenCalls *open = &calls->stacks[call->track->index];
    OpenCall entry = open->items[--open->count];
    JrBuffer values = {0};
    jr_buffer_arguments(&values, entry.arguments);
    jr_buffer_result(&values, call->values);
    if (values.size)
        jr_buffer_add(&values, "", 1);
    free(entry.arguments);
    const JrWords *traces = &calls->options->traces;
    JR_COVER(calls->rows, calls->capacity, calls->count);
    calls->rows[calls->count++] =
        (Call){.start = call->start,
               .end = call->end,
               .total = call->total,
               .waited = call->waited,
               .number = entry.number,
               .function = call->function,
               .thread = call->track->thread,
               .flags = call->flags,
               .pid = calls->reading.trace.header.pid,
               .trace = traces->count ? traces->items[calls->reading.count - 1] : NULL,
               .values = values.bytes};
    if (calls->count / 2 >= calls->options->limit)
        keep_first(calls);
}

static void print_call(const Calls *calls, JrColumns *columns, const Call *call)
{
    JrClock clock = calls->reading.clock;
    jr_columns_amount(columns, call->start, clock);
    jr_columns_amount(columns, call->total, clock);
    if (calls->has_waits)
        jr_columns_amount(columns, call->waited, clock);
    const uint32_t ids[] = {call->pid, call->thread};
    for (size_t i = !calls->reading.several; i < JR_COUNT(ids); i++) {
        char id[JR_DECIMAL_MAX + 1] = "";
        jr_put_decimal(id, ids[i]);
        jr_columns_cell(columns, id);
    }
    const char *values = call->values ? call->values : "";
    const char *early = call->flags & JR_CALL_INHERITED ? "  /* entered earlier */" : "";
    const char *cut = call->flags & JR_CALL_CUT ? "  /* no return seen */" : "";
    size_t beside = jr_text_width(values) + strlen(early) + strlen(cut);
    if (!jr_columns_rest(columns)) {
        jr_columns_want(columns, &calls->reading.functions, call->function, beside);
        return;
    }
    JrBuffer line = {0};
    jr_buffer_function(&line, &calls->reading.functions, call->function,
                       jr_terminal_room(columns->used + beside));
    jr_buffer_write(&line);
    printf("%s%s%s\n", values, early, cut);
    free(line.bytes);
}

static void print_replay_command(const Calls *calls, const Call *call)
{
    JrBuffer glob = {0};
    for (const char *c = jr_function_name(&calls->reading.functions, call->function); *c; c++) {
        jr_buffer_text(&glob, *c == '*' || *c == '?' ? "\\" : "");
        jr_buffer_add(&glob, c, 1);
    }
    char *path = call->trace ? jr_format("%s", call->trace) : jr_input_default();
    JrList words = {0};
    jr_list_add(&words, "--tid=%" PRIu32, call->thread);
    jr_list_add(&words, "--function=%.*s", (int)glob.size, glob.bytes);
    jr_list_add(&words, "%s%s", path[0] == '-' && path[1] ? "./" : "", path);
    char *rest = jr_list_for_shell(&words);
    printf("\nTo see what the first of these did:\n  jitreg replay -r %" PRIu64 "~%" PRIu64 " %s\n",
           call->start, call->end, rest);
    free(rest);
    jr_list_free(&words);
    free(path);
    free(glob.bytes);
}

static void print_calls(Calls *calls)
{
    for (size_t i = 0; i < calls->count; i++)
        calls->has_waits |= calls->rows[i].waited != 0;
    const char *const titles[] = {"Start",
                                  "Duration",
                                  calls->has_waits ? "Waited" : NULL,
                                  calls->reading.several ? "PID" : NULL,
                                  "TID",
                                  "Call"};
    JrColumns columns = {0};
    for (int pass = 0; pass < 2; pass++, columns.printing = true) {
        jr_columns_titles(&columns, titles, JR_COUNT(titles));
        for (size_t i = 0; i < calls->count; i++)
            print_call(calls, &columns, &calls->rows[i]);
    }
    jr_columns_finish(&columns);
    if (calls->seen > calls->count)
        printf("... and %s more\n", jr_count(calls->seen - calls->count).text);
    print_replay_command(calls, calls->rows);
}

static int run(const JrOptions *options)
{
    if (!options->filter.functions.count)
        jr_misuse("`jitreg calls` needs --function=GLOB; `jitreg report` lists the functions");
    Calls calls = {.options = options,
                   .reading = jr_reading_new(),
                   .by_start = jr_choose("sort", options->sort, ORDERS)};
    calls.wanted =
        (JrPatterns){.globs = options->filter.functions, .functions = &calls.reading.functions};
    JrOptions others = *options;
    others.filter.functions = (JrWords){0};
    jr_read(&calls.reading, &others,
            (JrConsumer){.needs = JR_NEEDS_TIMELINE, .sink = {on_enter, on_return, NULL, &calls}});
    jr_patterns_finish(&calls.wanted);
    keep_first(&calls);
    jr_terminal_page();
    if (calls.count)
        print_calls(&calls);
    else
        puts("No calls.");
    for (size_t i = 0; i < calls.count; i++)
        free(calls.rows[i].values);
    for (size_t i = 0; i < calls.stack_capacity; i++)
        free(calls.stacks[i].items);
    free(calls.rows);
    free(calls.stacks);
    jr_reading_free(&calls.reading);
    return JR_STATUS_DONE;
}

const JrCommand jr_calls_command = {
    .name = "calls",
    .arguments = "--function=GLOB [OPTIONS] [TRACE...]",
    .summary = "Single calls of a function, the slowest first",
    .details = "Lists each call of the matching functions, without their callees, and with the\n"
               "values that --values recorded. A call's duration is the time for which it ran.\n"
               "The last line is the `jitreg replay` command that shows the first one.\n\n"
               "Sort keys: " ORDERS " [duration]\n\n"
               "Examples:\n"
               "  jitreg calls --function=handle_request -n 10\n"
               "  jitreg calls -F 'parse*' --sort=start -t 1ms\n",
    .takes = JR_TAKES_FILTERS | JR_TAKES_SORT | JR_TAKES_LIMIT,
    .run = run,
};
