/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg dump`: one event a line, for other programs. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/cli/console/value_text.h"
#include "jitreg/cli/reading/reading.h"

typedef struct {
    JrReading reading;
    JrBuffer line;
} Dump;

static inline void start_line(JrBuffer *line, uint64_t time, const JrPlayedTrack *track,
                              const char *kind, uint32_t depth)
{
    size_t kind_size = strlen(kind);
    char *to = jr_buffer_room(line, 3 * JR_DECIMAL_MAX + kind_size + sizeof "\t\t\t\t");
    to = jr_put_decimal(to, time);
    *to++ = '\t';
    to = jr_put_decimal(to, track->thread);
    *to++ = '\t';
    to = mempcpy(to, kind, kind_size);
    *to++ = '\t';
    to = jr_put_decimal(to, depth);
    *to++ = '\t';
    line->size = (size_t)(to - line->bytes);
}

static void end_call_line(Dump *dump, const JrCall *call)
{
    jr_buffer_text(&dump->line, jr_function_name(&dump->reading.functions, call->function));
    jr_buffer_text(&dump->line, "\n");
    jr_buffer_write(&dump->line);
}

static void dump_values(Dump *dump, const JrCall *call, uint64_t time, const char *kind)
{
    start_line(&dump->line, time, call->track, kind, call->depth);
    jr_buffer_values(&dump->line, call->values);
    jr_buffer_text(&dump->line, "\n");
    jr_buffer_write(&dump->line);
}

static void dump_enter(void *context, const JrCall *call)
{
    Dump *dump = context;
    start_line(&dump->line, call->start, call->track, "enter", call->depth);
    end_call_line(dump, call);
    if (call->values)
        dump_values(dump, call, call->start, "arguments");
}

static void dump_exit(void *context, const JrCall *call)
{
    Dump *dump = context;
    if (call->values)
        dump_values(dump, call, call->end, "result");
    start_line(&dump->line, call->end, call->track, "exit", call->depth);
    end_call_line(dump, call);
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
    static const char *const kinds[] = {
        [JR_EVENT_MARK] = "mark",   [JR_EVENT_WAIT] = "wait",     [JR_EVENT_WAKE] = "wake",
        [JR_EVENT_FIBRE] = "fibre", [JR_EVENT_START] = "start",   [JR_EVENT_STOP] = "stop",
        [JR_EVENT_GAP] = "gap",     [JR_EVENT_SAMPLE] = "sample", [JR_EVENT_CHARGE] = "charge",
    };
    Dump *dump = context;
    JrEventKind kind = event->kind;
    if (kind == JR_EVENT_SUSPEND || kind == JR_EVENT_RESUME) /* `fibre` says as much */
        return;
    start_line(&dump->line, event->time, event->track,
               kind == JR_EVENT_CODE ? changes[event->reason] : kinds[kind], event->depth);
    jr_buffer_write(&dump->line);
    if (kind == JR_EVENT_MARK)
        fputs(event->text, stdout);
    else if (kind == JR_EVENT_WAIT || kind == JR_EVENT_WAKE)
        fputs(jr_wait_name(&dump->reading.trace, event).text, stdout);
    else if (kind == JR_EVENT_FIBRE)
        printf("%" PRIu32, event->track->fibre);
    else if (kind == JR_EVENT_CODE)
        print_code(event);
    else if (kind == JR_EVENT_CHARGE)
        printf("%" PRIu64 " %s", event->number, event->text);
    else
        putchar('-');
    putchar('\n');
}

static void begin(void *context)
{
    const JrReading *reading = &((Dump *)context)->reading;
    jr_terminal_page();
    if (reading->several)
        printf("0\t0\tprocess\t0\t%" PRIu32 "\n", reading->trace.header.pid);
}

static int run(const JrOptions *options)
{
    Dump dump = {.reading = jr_reading_new()};
    JrConsumer consumer = {.needs = JR_NEEDS_EVENTS, .begin = begin};
    consumer.sink = (JrSink){dump_enter, dump_exit, dump_event, &dump};
    jr_read(&dump.reading, options, consumer);
    jr_reading_free(&dump.reading);
    free(dump.line.bytes);
    return JR_STATUS_DONE;
}

const JrCommand jr_dump_command = {
    .name = "dump",
    .arguments = "[OPTIONS] [TRACE...]",
    .summary = "One event a line, for other programs",
    .details = "The columns are TIME TID KIND DEPTH NAME, separated by tabs. TIME is in\n"
               "nanoseconds or instructions. Every enter has an exit at the same DEPTH. The\n"
               "other kinds are mark, wait, wake, fibre, code-add, code-move, code-retire,\n"
               "start, stop, gap, charge, process, arguments and result.\n\n"
               "Examples:\n"
               "  jitreg dump | awk -F'\\t' '$3 == \"mark\"'\n"
               "  jitreg dump --tid=2 -r 10ms~11ms\n",
    .takes = JR_TAKES_FILTERS,
    .run = run,
};
