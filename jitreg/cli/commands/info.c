/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg info`: what was recorded, and whether all of it is there. */
#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "jitreg/base/text.h"
#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/console/columns.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/cli/reading/health.h"
#include "jitreg/cli/reading/reading.h"

typedef struct {
    uint32_t number;
    uint64_t calls;
    uint64_t ran;
    uint64_t from;      /* the earliest start of a frame, plus one */
    uint64_t waited[2]; /* for its turn, and in system calls */
} Thread;

typedef struct {
    Thread *threads;
    size_t thread_capacity;
    JrMap thread_places;
    size_t last_place;
    bool *seen; /* by function */
    size_t seen_capacity;
    uint64_t functions, jit_functions, calls, jit_calls;
    uint64_t marks, samples, resident;
    JrMap fibres; /* the stacks, of which each may have served many in turn */
    uint64_t code_changes[JR_CODE_MOVED + 1];
    uint32_t deepest;
    uint64_t first_start;
} Counts;

typedef struct {
    JrReading reading;
    Counts counts;
} Info;

static Thread *find_thread(Counts *counts, uint32_t number)
{
    size_t place = counts->last_place;
    if (!place || counts->threads[place - 1].number != number)
        place = jr_map_get(&counts->thread_places, number);
    if (!place) {
        place = counts->thread_places.count + 1;
        JR_COVER(counts->threads, counts->thread_capacity, place - 1);
        counts->threads[place - 1].number = number;
        jr_map_put(&counts->thread_places, &jr_heap, number, place);
    }
    counts->last_place = place;
    return &counts->threads[place - 1];
}

static void count_call(void *context, const JrCall *call)
{
    Info *info = context;
    Counts *counts = &info->counts;
    bool jit = info->reading.functions.items[call->function].flags & JR_FUNCTION_JIT;
    Thread *thread = find_thread(counts, call->track->thread);
    thread->calls += jr_call_count(call);
    thread->ran += call->self;
    if (!thread->from || call->start < thread->from)
        thread->from = call->start + 1;
    counts->calls += jr_call_count(call);
    counts->jit_calls += jit ? jr_call_count(call) : 0;
    if (call->track->fibre && call->depth == 0)
        jr_map_put(&counts->fibres, &jr_heap, call->track->fibre, true);
    if (!counts->deepest || call->start < counts->first_start)
        counts->first_start = call->start;
    if (call->depth >= counts->deepest)
        counts->deepest = call->depth + 1;
    JR_COVER(counts->seen, counts->seen_capacity, call->function);
    if (!counts->seen[call->function]) {
        counts->seen[call->function] = true;
        counts->functions++;
        counts->jit_functions += jit;
    }
}

static void count_event(void *context, const JrEvent *event)
{
    Counts *counts = &((Info *)context)->counts;
    counts->marks += event->kind == JR_EVENT_MARK;
    counts->samples += event->kind == JR_EVENT_SAMPLE;
    if (event->kind == JR_EVENT_SAMPLE && event->number > counts->resident)
        counts->resident = event->number;
    if (event->kind == JR_EVENT_CODE)
        counts->code_changes[event->reason]++;
    if (event->kind == JR_EVENT_WAKE)
        find_thread(counts, event->track->thread)->waited[event->reason == JR_PAUSE_SYSCALL] +=
            event->time - event->since;
}

static void label(const char *text)
{
    printf("%s%s:%s%*s", jr_style(JR_STYLE_BOLD), text, jr_style(JR_STYLE_PLAIN),
           (int)(13 - strlen(text)), "");
}

static void print_line(const char *name, const char *value)
{
    if (*value) {
        label(name);
        puts(value);
    }
}

static void print_origin(const JrReading *reading)
{
    static const char *const clocks[] = {"nanoseconds", "guest instructions",
                                         "nanoseconds of processor time"};
    const JrTrace *trace = &reading->trace;
    const JrFileHeader *header = &trace->header;
    char text[JR_ESCAPED_MAX];
    jr_text_escape(text, reading->name, strnlen(reading->name, JR_NAME_MAX));
    label("File");
    printf("%s (%s)\n", text, jr_bytes(trace->source.size).text);
    print_line("Command", jr_trace_info(trace, "command"));
    print_line("Options", jr_trace_info(trace, "options"));
    print_line("Repeatable", jr_trace_info(trace, "repeatable"));
    print_line("Label", jr_trace_info(trace, "label"));
    const char *parent = jr_trace_info(trace, "parent");
    label("Process");
    printf("%" PRIu32 "%s%s, on %s\n", header->pid, *parent ? ", child of " : "", parent,
           header->machine == EM_X86_64    ? "amd64"
           : header->machine == EM_AARCH64 ? "arm64"
                                           : "an unknown machine");
    time_t start = (time_t)(header->start_time / 1000000000);
    struct tm parts;
    if (start && localtime_r(&start, &parts) && strftime(text, sizeof text, "%F %T %Z", &parts))
        print_line("Started", text);
    if (*jr_trace_info(trace, "jitreg")) {
        label("Recorded by");
        printf("jitreg %s, Valgrind %s\n", jr_trace_info(trace, "jitreg"),
               jr_trace_info(trace, "valgrind"));
    }
    print_line("Mode", jr_mode_name(header->mode));
    label("Clock");
    printf("%s (%s)\n", jr_clock_name(header->clock), clocks[header->clock]);
    print_line("Length", jr_amount(reading->played.end_time, header->clock).text);
    char *ending = jr_health_ending(trace);
    label("Complete");
    if (trace->damage.found)
        printf("no; damaged at offset %" PRIu64 "\n", trace->damage.offset);
    else
        printf("%s; %s\n", jr_trace_is_complete(trace) ? "yes" : "no", ending);
    free(ending);
}

static void print_share(const char *name, uint64_t all, uint64_t jit)
{
    label(name);
    printf("%s (%s JIT)\n", jr_count(all).text, jr_count(jit).text);
}

static void print_reach(const JrReading *reading, const Counts *counts)
{
    uint64_t reach = strtoull(jr_trace_info(&reading->trace, "reach"), NULL, 10);
    label("Calls from");
    if (reach > counts->first_start)
        printf("%s; less busy threads reach further back\n", jr_amount(reach, reading->clock).text);
    else
        puts(jr_amount(counts->first_start, reading->clock).text);
}

static void print_counts(const JrReading *reading, const Counts *counts)
{
    const uint64_t *changes = counts->code_changes;
    const char *sources = jr_trace_info(&reading->trace, "sources");
    bool has_calls = reading->mode != JR_MODE_BBV;
    if (reading->sampled)
        print_line("Samples", jr_count(counts->samples).text);
    else if (has_calls)
        print_share("Calls", counts->calls, counts->jit_calls);
    if (reading->mode == JR_MODE_RING && counts->deepest)
        print_reach(reading, counts);
    print_line("Dropped", jr_trace_info(&reading->trace, "dropped-samples"));
    print_line("Peak memory", counts->resident ? jr_bytes(counts->resident * 1024).text : "");
    if (has_calls) {
        print_share("Functions", counts->functions, counts->jit_functions);
        if (reading->mode != JR_MODE_CODE)
            print_line("Deepest", jr_count_of(counts->deepest, "frame").text);
    }
    print_line("Marks", counts->marks ? jr_count(counts->marks).text : "");
    print_line("Fibre stacks", counts->fibres.count ? jr_count(counts->fibres.count).text : "");
    print_line("JIT sources", *sources ? sources : "none");
    if (changes[JR_CODE_ADDED] || changes[JR_CODE_MOVED] || changes[JR_CODE_RETIRED]) {
        label("JIT code");
        printf("%s added, %s moved, %s retired\n", jr_count(changes[JR_CODE_ADDED]).text,
               jr_count(changes[JR_CODE_MOVED]).text, jr_count(changes[JR_CODE_RETIRED]).text);
    }
    print_line("Threads", jr_count(counts->thread_places.count).text);
}

static int compare_threads(const void *a, const void *b)
{
    return (int)((const Thread *)a)->number - (int)((const Thread *)b)->number;
}

static void print_threads(const JrReading *reading, Thread *threads, size_t count)
{
    const JrTrace *trace = &reading->trace;
    bool ran = reading->mode != JR_MODE_BBV;
    bool waits = jr_trace_has_timeline(trace);
    bool is_ring = reading->mode == JR_MODE_RING;
    const char *const titles[] = {"TID",
                                  "Kernel's",
                                  is_ring ? "From" : NULL,
                                  ran && !reading->sampled ? "Calls" : NULL,
                                  ran ? (reading->sampled ? "Sampled" : "Ran") : NULL,
                                  waits ? "Awaited turn" : NULL,
                                  waits ? "In system calls" : NULL,
                                  "Name"};
    qsort(threads, count, sizeof *threads, compare_threads);
    putchar('\n');
    JrColumns columns = {0};
    for (int pass = 0; pass < 2; pass++, columns.printing = true) {
        jr_columns_titles(&columns, titles, JR_COUNT(titles));
        for (const Thread *thread = threads; thread < threads + count; thread++) {
            const uint64_t ids[] = {thread->number, jr_map_get(&trace->thread_ids, thread->number)};
            for (size_t i = 0; i < JR_COUNT(ids); i++) {
                JrFigure id = {"-"};
                if (ids[i])
                    snprintf(id.text, sizeof id.text, "%" PRIu64, ids[i]);
                jr_columns_cell(&columns, id.text);
            }
            if (is_ring && thread->from)
                jr_columns_amount(&columns, thread->from - 1, reading->clock);
            else if (is_ring)
                jr_columns_cell(&columns, "-");
            if (ran && !reading->sampled)
                jr_columns_cell(&columns, jr_count(thread->calls).text);
            if (ran)
                jr_columns_amount(&columns, thread->ran, reading->clock);
            for (size_t i = 0; waits && i < JR_COUNT(thread->waited); i++)
                jr_columns_amount(&columns, thread->waited[i], reading->clock);
            const char *name = jr_trace_thread_name(trace, thread->number);
            if (jr_columns_rest(&columns))
                puts(*name ? name : "-");
        }
    }
}

static void describe(void *context)
{
    Info *info = context;
    Counts *counts = &info->counts;
    const JrMap *known = &info->reading.trace.thread_ids;
    for (size_t i = 0; i < known->capacity; i++)
        if (known->slots[i].value && known->slots[i].key <= JR_THREADS_MAX)
            find_thread(counts, (uint32_t)known->slots[i].key);
    jr_terminal_page();
    if (info->reading.count > 1)
        putchar('\n');
    print_origin(&info->reading);
    print_counts(&info->reading, counts);
    if (counts->threads)
        print_threads(&info->reading, counts->threads, counts->thread_places.count);
    free(counts->threads);
    free(counts->seen);
    jr_map_free(&counts->fibres, &jr_heap);
    jr_map_free(&counts->thread_places, &jr_heap);
    *counts = (Counts){0};
}

static int run(const JrOptions *options)
{
    Info info = {.reading = jr_reading_new()};
    JrConsumer consumer = {.needs = JR_NEEDS_NOTHING, .end = describe};
    consumer.sink = (JrSink){NULL, count_call, count_event, &info};
    jr_read(&info.reading, options, consumer);
    jr_reading_free(&info.reading);
    return JR_STATUS_DONE;
}

const JrCommand jr_info_command = {
    .name = "info",
    .arguments = "[OPTIONS] [TRACE...]",
    .summary = "Command line, clock, threads, counts, and whether the trace is complete",
    .details = "Examples:\n"
               "  jitreg info\n"
               "  jitreg info jitreg.out.*\n",
    .takes = JR_TAKES_FILTERS,
    .run = run,
};
