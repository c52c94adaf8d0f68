/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns traces into what a timeline viewer draws. */
#include "jitreg/cli/export/timeline.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/cli/export/timeline_lanes.h"

typedef struct {
    JrLane lane;
    uint32_t depth;
    uint32_t pause; /* the made-up function of its open wait, or 0 */
    uint64_t laid;  /* how much of a profile's sums lies in the lane so far */
} DrawnStack;

typedef struct {
    JrReading *reading;
    JrTimelineWriter writer;
    JrLanes lanes;
    DrawnStack *stacks; /* by track */
    size_t capacity;
    /* The latest wait is held back, as most end at once and are then left out. */
    bool holding;
    uint32_t held_track;
    uint64_t held_time;
} Timeline;

const char *jr_category_name(JrCategory category)
{
    static const char *const names[JR_CATEGORIES] = {"native", "jit",  "logical",  "wait",
                                                     "mark",   "code", "recording"};
    return names[category];
}

JrFigure jr_edge_value_name(const JrEdge *edge, size_t index)
{
    JrFigure name = {"result"};
    if (edge->begins)
        snprintf(name.text, sizeof name.text, "arg%zu", index + 1);
    return name;
}

/* A stack stays in its lane while it has frames, even if another thread takes it over. */
static DrawnStack *find_stack(Timeline *timeline, const JrPlayedTrack *track)
{
    JR_COVER(timeline->stacks, timeline->capacity, track->index);
    DrawnStack *stack = &timeline->stacks[track->index];
    if (!stack->depth && !stack->pause)
        stack->lane = jr_lanes_find(&timeline->lanes, track);
    return stack;
}

/* `edge.lane` is the stack's own, and `level` that of the call, counted from 0. */
static void write_edge(Timeline *timeline, JrEdge edge, uint32_t level)
{
    uint32_t levels = timeline->writer.levels;
    JrLane deeper;
    if (levels && level >= levels) {
        deeper = jr_lanes_find_deeper(&timeline->lanes, edge.lane, level - level % levels);
        edge.lane = &deeper;
    }
    edge.time += timeline->reading->offset;
    timeline->writer.edge(timeline->writer.context, &edge);
}

/* A wait lies in the lane of the innermost call. */
static void write_pause(Timeline *timeline, const DrawnStack *stack, uint64_t time, bool begins)
{
    write_edge(timeline, (JrEdge){&stack->lane, time, stack->pause, JR_CATEGORY_WAIT, begins, NULL},
               stack->depth ? stack->depth - 1 : 0);
}

static void release(Timeline *timeline)
{
    if (!timeline->holding)
        return;
    timeline->holding = false;
    write_pause(timeline, &timeline->stacks[timeline->held_track], timeline->held_time, true);
}

static void end_pause(Timeline *timeline, DrawnStack *stack, uint64_t time)
{
    bool empty = timeline->holding && stack == &timeline->stacks[timeline->held_track] &&
                 time == timeline->held_time;
    timeline->holding &= !empty;
    release(timeline);
    if (stack->pause && !empty)
        write_pause(timeline, stack, time, false);
    stack->pause = 0;
}

static void begin_pause(Timeline *timeline, const JrEvent *event)
{
    JrReading *reading = timeline->reading;
    DrawnStack *stack = find_stack(timeline, event->track);
    end_pause(timeline, stack, event->time);
    char words[sizeof(JrFigure) + 16] = "suspended";
    if (event->kind == JR_EVENT_WAIT)
        snprintf(words, sizeof words, "waiting: %s", jr_wait_name(&reading->trace, event).text);
    stack->pause = jr_functions_add_marker(&reading->functions, words, NULL);
    timeline->holding = true;
    timeline->held_track = event->track->index;
    timeline->held_time = event->time;
}

static void write_call(Timeline *timeline, const JrCall *call, bool begins)
{
    /* Only a malformed file has both sums and single calls, which cannot share a lane. */
    if (!call->sums != jr_trace_has_timeline(&timeline->reading->trace))
        return;
    DrawnStack *stack = find_stack(timeline, call->track);
    uint32_t flags = timeline->reading->functions.items[call->function].flags;
    JrEdge edge = {&stack->lane,
                   begins ? call->start : call->end,
                   call->function,
                   flags & JR_FUNCTION_LOGICAL ? JR_CATEGORY_LOGICAL
                   : flags & JR_FUNCTION_JIT   ? JR_CATEGORY_JIT
                                               : JR_CATEGORY_NATIVE,
                   begins,
                   call->values};
    if (call->sums)
        edge.time = stack->laid += begins ? 0 : call->self;
    end_pause(timeline, stack, edge.time);
    stack->depth = call->depth + begins;
    if (timeline->writer.viewer)
        jr_viewer_add_depth(timeline->writer.viewer, stack->depth);
    write_edge(timeline, edge, call->depth);
    if (timeline->writer.levels && call->depth && call->depth % timeline->writer.levels == 0) {
        edge.values = NULL;
        edge.function =
            jr_functions_add_marker(&timeline->reading->functions, "deeper calls", NULL);
        write_edge(timeline, edge, call->depth - 1);
    }
}

static void on_enter(void *context, const JrCall *call)
{
    write_call(context, call, true);
}

static void on_return(void *context, const JrCall *call)
{
    write_call(context, call, false);
}

static void write_instant(Timeline *timeline, const JrEvent *event, JrCategory category,
                          const char *name, const char *range)
{
    if (!timeline->writer.instant)
        return;
    release(timeline);
    bool on_thread = category == JR_CATEGORY_MARK && event->track->thread;
    JrInstant instant = {on_thread ? &find_stack(timeline, event->track)->lane
                                   : &timeline->lanes.process,
                         event->time + timeline->reading->offset, category, name, range};
    timeline->writer.instant(timeline->writer.context, &instant);
}

static void write_code(Timeline *timeline, const JrEvent *event)
{
    char *name = jr_format("JIT code %s%s%s", jr_code_change_name(event), *event->text ? ": " : "",
                           event->text);
    char *range =
        jr_format("0x%" PRIx64 "-0x%" PRIx64, event->address, event->address + event->number);
    write_instant(timeline, event, JR_CATEGORY_CODE, name, range);
    free(range);
    free(name);
}

static void on_event(void *context, const JrEvent *event)
{
    Timeline *timeline = context;
    JrEventKind kind = event->kind;
    if (!jr_trace_has_timeline(&timeline->reading->trace))
        return;
    if (kind == JR_EVENT_WAIT || (kind == JR_EVENT_SUSPEND && event->depth))
        begin_pause(timeline, event);
    else if (kind == JR_EVENT_WAKE || (kind == JR_EVENT_RESUME && event->depth))
        end_pause(timeline, find_stack(timeline, event->track), event->time);
    else if (kind == JR_EVENT_MARK)
        write_instant(timeline, event, JR_CATEGORY_MARK, event->text, NULL);
    else if (kind == JR_EVENT_CODE)
        write_code(timeline, event);
    else if (jr_recording_change_name(event))
        write_instant(timeline, event, JR_CATEGORY_RECORDING, jr_recording_change_name(event),
                      NULL);
}

static void begin_trace(void *context)
{
    Timeline *timeline = context;
    jr_zero(timeline->stacks, timeline->capacity * sizeof *timeline->stacks);
    jr_lanes_add_process(&timeline->lanes);
}

void jr_timeline_read(JrReading *reading, const JrOptions *options, JrTimelineWriter writer)
{
    Timeline timeline = {.reading = reading, .writer = writer};
    timeline.lanes = (JrLanes){.reading = reading, .writer = &timeline.writer};
    JrConsumer consumer = {.needs = writer.takes_sums ? JR_NEEDS_CALLS : JR_NEEDS_TIMELINE,
                           .aligns = true,
                           .sink = {on_enter, on_return, on_event, &timeline},
                           .begin = begin_trace};
    jr_read(reading, options, consumer);
    jr_lanes_free(&timeline.lanes);
    free(timeline.stacks);
}
