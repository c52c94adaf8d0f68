/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg replay`: nested calls with their durations. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "jitreg/cli/commands/commands.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/cli/console/shorten.h"
#include "jitreg/cli/console/value_text.h"
#include "jitreg/cli/reading/reading.h"

enum {
    NAME_WIDTH_LEAST = 8
};

typedef struct {
    JrReading reading;
    JrBuffer line;
    size_t room;      /* on the line */
    bool hides_waits; /* the short ones */
    uint32_t thread;  /* of the last line */
    /* The last enter is held back, so that a call with nothing inside takes one line. */
    bool holding;
    JrCall held;
    JrPlayedTrack held_track;
    JrBuffer held_arguments;
} Replay;

static int duration_width(const Replay *replay)
{
    return (int)strlen(replay->reading.clock == JR_CLOCK_INSTR ? "999,999,999 instr"
                                                               : "999.999 ms");
}

static void add_right(JrBuffer *line, const char *text, size_t width)
{
    size_t size = strlen(text);
    jr_buffer_spaces(line, size < width ? width - size : 0);
    jr_buffer_add(line, text, size);
}

static void start_line(Replay *replay, const uint64_t *duration, const JrPlayedTrack *track,
                       uint32_t depth)
{
    JrBuffer *line = &replay->line;
    if (replay->thread && track->thread && replay->thread != track->thread)
        jr_buffer_text(line, "\n");
    replay->thread = track->thread;
    char thread[JR_DECIMAL_MAX + 1] = "";
    if (track->thread)
        jr_put_decimal(thread, track->thread);
    add_right(line, duration ? jr_amount(*duration, replay->reading.clock).text : "",
              (size_t)duration_width(replay));
    jr_buffer_text(line, "  ");
    add_right(line, thread, strlen("TID"));
    jr_buffer_text(line, " | ");
    size_t used = (size_t)duration_width(replay) + strlen("  TID | ");
    replay->room = jr_terminal_room(used + jr_buffer_indent(line, depth, jr_terminal_room(used)));
}

/* Leaves room for a brace, so that both lines of a call show the same name. */
static void add_function(Replay *replay, uint32_t function)
{
    size_t brace = replay->room == SIZE_MAX ? 0 : MIN(replay->room, strlen(" {"));
    size_t room = replay->room - brace;
    size_t used = jr_buffer_function(&replay->line, &replay->reading.functions, function, room);
    replay->room = room - MIN(room, used);
}

static void add_remark(Replay *replay, const char *text)
{
    JrBuffer *line = &replay->line;
    size_t size = strlen("  ") + strlen(text);
    if (size > replay->room) {
        jr_buffer_text(line, "\n");
        add_right(line, "| ", (size_t)duration_width(replay) + strlen("  TID | "));
    }
    replay->room -= MIN(replay->room, size);
    jr_buffer_text(line, "  ");
    jr_buffer_text(line, jr_style(JR_STYLE_FAINT));
    jr_buffer_text(line, text);
    jr_buffer_text(line, jr_style(JR_STYLE_PLAIN));
}

/* A call may have passed --min-duration by waits that are each too short to be shown. */
static void add_waiting(Replay *replay, const JrCall *call)
{
    if (!replay->hides_waits || !call->waited)
        return;
    char remark[sizeof(JrFigure) + sizeof "/* and waited  in all */"];
    snprintf(remark, sizeof remark, "/* and waited %s in all */",
             jr_amount(call->waited, replay->reading.clock).text);
    add_remark(replay, remark);
}

static void end_call_line(Replay *replay, uint32_t flags)
{
    JrBuffer *line = &replay->line;
    if (flags & JR_CALL_CONTINUED)
        add_remark(replay, "/* continued here */");
    else if (flags & JR_CALL_INHERITED)
        add_remark(replay, "/* entered earlier */");
    if (flags & JR_CALL_CUT)
        add_remark(replay, "/* no return seen */");
    jr_buffer_text(line, "\n");
    jr_buffer_write(line);
}

static void add_held_arguments(Replay *replay)
{
    jr_buffer_add(&replay->line, replay->held_arguments.bytes, replay->held_arguments.size);
}

static void release(Replay *replay)
{
    if (!replay->holding)
        return;
    replay->holding = false;
    start_line(replay, NULL, &replay->held_track, replay->held.depth);
    add_function(replay, replay->held.function);
    add_held_arguments(replay);
    jr_buffer_text(&replay->line, " {");
    end_call_line(replay, replay->held.flags);
}

static void replay_enter(void *context, const JrCall *call)
{
    Replay *replay = context;
    release(replay);
    replay->holding = true;
    replay->held = (JrCall){.function = call->function, .depth = call->depth, .flags = call->flags};
    replay->held_track = *call->track;
    replay->held_arguments.size = 0;
    jr_buffer_arguments(&replay->held_arguments, call->values);
}

static void replay_exit(void *context, const JrCall *call)
{
    Replay *replay = context;
    bool leaf = replay->holding && replay->held_track.index == call->track->index;
    replay->holding &= !leaf;
    release(replay);
    start_line(replay, &call->total, call->track, call->depth);
    if (!leaf)
        jr_buffer_text(&replay->line, "} ");
    add_function(replay, call->function);
    if (leaf)
        add_held_arguments(replay);
    jr_buffer_result(&replay->line, call->values);
    add_waiting(replay, call);
    end_call_line(replay, leaf ? call->flags : call->flags & JR_CALL_CUT);
}

/* Where the line is too narrow, the name matters more than the size and the address. */
static void print_code_change(const Replay *replay, const JrEvent *event)
{
    size_t used = (size_t)printf("JIT code %s: ", jr_code_change_name(event)) + strlen("/*  */");
    size_t room = replay->room - MIN(replay->room, used);
    char *whole = jr_format("%s%s%s at 0x%" PRIx64, event->text, *event->text ? ", " : "",
                            jr_bytes(event->number).text, event->address);
    char *name = *event->text && jr_text_width(whole) > room
                     ? jr_shorten(event->text, MAX(room, NAME_WIDTH_LEAST))
                     : NULL;
    fputs(name ? name : whole, stdout);
    free(name);
    free(whole);
}

static void print_event(const Replay *replay, const JrEvent *event)
{
    JrEventKind kind = event->kind;
    if (kind == JR_EVENT_MARK)
        printf("mark: %s", event->text);
    else if (kind == JR_EVENT_WAKE)
        printf("waited %s %s", event->reason == JR_PAUSE_SYSCALL ? "in" : "for its",
               jr_wait_name(&replay->reading.trace, event).text);
    else if (kind == JR_EVENT_FIBRE && event->track->fibre)
        printf("on fibre %" PRIu32, event->track->fibre);
    else if (kind == JR_EVENT_FIBRE)
        fputs("back on its own stack", stdout);
    else if (kind == JR_EVENT_CODE)
        print_code_change(replay, event);
    else
        fputs(jr_recording_change_name(event), stdout);
}

static void replay_event(void *context, const JrEvent *event)
{
    Replay *replay = context;
    bool wakes = event->kind == JR_EVENT_WAKE;
    uint64_t waited = event->time - event->since;
    if (event->kind == JR_EVENT_WAIT || event->kind == JR_EVENT_SAMPLE ||
        event->kind == JR_EVENT_SUSPEND || event->kind == JR_EVENT_RESUME || (wakes && !waited))
        return;
    release(replay);
    start_line(replay, wakes ? &waited : NULL, event->track, event->depth);
    jr_buffer_write(&replay->line);
    printf("%s/* ", jr_style(event->kind == JR_EVENT_MARK ? JR_STYLE_BOLD : JR_STYLE_FAINT));
    print_event(replay, event);
    printf(" */%s\n", jr_style(JR_STYLE_PLAIN));
}

static void begin(void *context)
{
    Replay *replay = context;
    const JrReading *reading = &replay->reading;
    replay->thread = 0;
    jr_terminal_page();
    if (reading->several)
        printf("%s%s: %s\n", reading->count > 1 ? "\n" : "", reading->label,
               jr_trace_info(&reading->trace, "command"));
    printf("%s%*s  TID | Function%s\n", jr_style(JR_STYLE_BOLD), duration_width(replay), "Duration",
           jr_style(JR_STYLE_PLAIN));
}

static int run(const JrOptions *options)
{
    Replay replay = {.reading = jr_reading_new()};
    replay.hides_waits = options->filter.min_duration.value != 0;
    JrConsumer consumer = {.needs = JR_NEEDS_TIMELINE, .begin = begin};
    consumer.sink = (JrSink){replay_enter, replay_exit, replay_event, &replay};
    jr_read(&replay.reading, options, consumer);
    jr_reading_free(&replay.reading);
    free(replay.line.bytes);
    free(replay.held_arguments.bytes);
    return JR_STATUS_DONE;
}

const JrCommand jr_replay_command = {
    .name = "replay",
    .arguments = "[OPTIONS] [TRACE...]",
    .summary = "Nested calls with their durations",
    .details = "A call's duration is the time for which it ran; each wait has a line of its own.\n"
               "--min-duration counts waiting too, and so adds each call's sum of it.\n\n"
               "Examples:\n"
               "  jitreg replay -F main -D 3\n"
               "  jitreg replay --jit-only -t 50us\n",
    .takes = JR_TAKES_FILTERS,
    .run = run,
};
