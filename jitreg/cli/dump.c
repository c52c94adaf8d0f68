/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg dump`: one event a line, for other programs. */
#include <inttypes.h>
#include <stdio.h>

#include "jitreg/cli/commands.h"
#include "jitreg/cli/print.h"
#include "jitreg/cli/reading.h"

static void print_start(uint64_t time, const JrPlayedTrack *track, const char *kind, uint32_t depth)
{
    jr_print_number(time);
    putchar_unlocked('\t');
    jr_print_number(track->thread);
    putchar_unlocked('\t');
    fputs_unlocked(kind, stdout);
    putchar_unlocked('\t');
    jr_print_number(depth);
    putchar_unlocked('\t');
}

static void dump_enter(void *context, const JrCall *call)
{
    const JrReading *reading = context;
    print_start(call->start, call->track, "enter", call->depth);
    puts(jr_function_name(&reading->functions, call->function));
}

static void dump_exit(void *context, const JrCall *call)
{
    const JrReading *reading = context;
    print_start(call->end, call->track, "exit", call->depth);
    puts(jr_function_name(&reading->functions, call->function));
}

static void print_code(const JrEvent *event)
{
    if (event->reason == JR_CODE_MOVED)
        printf("%" PRIx64 " ", event->old_address);
    printf("%" PRIx64 "-%" PRIx64 "%s%s", event->address, event->address + event->number,
           *event->text ? " " : "", event->text);
}

static void dump_event(void *context, const JrEvent *event)
{
    static const char *const changes[] = {"code-add", "code-retire", "code-move"};
    static const char *const kinds[] = {"mark",  "wait", "wake", "fibre", NULL,
                                        "start", "stop", "gap",  "sample"};
    const JrReading *reading = context;
    JrEventKind kind = event->kind;
    print_start(event->time, event->track,
                kind == JR_EVENT_CODE ? changes[event->reason] : kinds[kind], event->depth);
    if (kind == JR_EVENT_MARK)
        fputs(event->text, stdout);
    else if (kind == JR_EVENT_WAIT || kind == JR_EVENT_WAKE)
        fputs(jr_wait_name(&reading->trace, event).text, stdout);
    else if (kind == JR_EVENT_FIBRE)
        jr_print_number(event->track->fibre);
    else if (kind == JR_EVENT_CODE)
        print_code(event);
    else
        putchar('-');
    putchar('\n');
}

static void begin(void *context)
{
    const JrReading *reading = context;
    jr_terminal_page();
    if (reading->several)
        printf("0\t0\tprocess\t0\t%" PRIu32 "\n", reading->trace.header.pid);
}

static int run(const JrOptions *options)
{
    JrReading reading = jr_reading_new();
    JrConsumer consumer = {.needs = JR_NEEDS_TIMELINE, .begin = begin};
    consumer.sink = (JrSink){dump_enter, dump_exit, dump_event, &reading};
    jr_read(&reading, options, consumer);
    jr_reading_free(&reading);
    return JR_STATUS_DONE;
}

const JrCommand jr_dump_command = {
    .name = "dump",
    .arguments = "[OPTIONS] [TRACE...]",
    .summary = "One event a line, for other programs",
    .details = "The columns are TIME TID KIND DEPTH NAME, separated by tabs. TIME is in\n"
               "nanoseconds or instructions. Every enter has an exit at the same DEPTH. The other\n"
               "kinds are mark, wait, wake, fibre, code-add, code-move, code-retire, start, stop,\n"
               "gap and process.\n\n"
               "Examples:\n"
               "  jitreg dump | awk -F'\\t' '$3 == \"mark\"'\n"
               "  jitreg dump --tid=2 -r 10ms~11ms\n",
    .takes = JR_TAKES_FILTERS,
    .run = run,
};
