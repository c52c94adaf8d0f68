/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The filters that all commands share. */
#include "jitreg/cli/reading/filter.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/base/glob.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/reading/patterns.h"
#include "jitreg/trace/values.h"

/* A call that passes every filter, except perhaps that of duration. */
typedef struct {
    uint32_t function;
    uint32_t flags;
    uint32_t played_depth;
    uint64_t start;
    uint64_t callees; /* the running time of those that were shown */
    const JrFigures *sums;
    uint32_t line;
    JrValues *arguments; /* a copy, or NULL */
} Frame;

typedef struct {
    Frame *frames;
    size_t capacity;
    uint32_t depth;
    uint32_t shown; /* how many of the frames the target has heard of */
    /* One more than the played depth of the outermost such call that is open, or 0. */
    uint32_t wanted_at;
    uint32_t unwanted_at;
    uint32_t judged_thread; /* plus one */
    bool thread_wanted;
    /* Under a minimum duration, the start of a wait or suspension is held back like an enter. */
    enum {
        NO_PAUSE,
        PAUSE_HELD,
        PAUSE_SHOWN
    } pause_state;
    JrEvent pause;
} FilteredStack;

struct JrFilter {
    const JrFilterOptions *options;
    JrPatterns wanted;
    JrPatterns unwanted;
    bool *threads_found;
    const JrTrace *trace;
    JrSink target;
    uint64_t min_duration;
    FilteredStack *stacks;
    size_t capacity;
};

static bool wants_thread(JrFilter *filter, uint32_t thread)
{
    const JrWords *threads = &filter->options->threads;
    char number[16];
    snprintf(number, sizeof number, "%" PRIu32, thread);
    bool wanted = threads->count == 0;
    for (size_t i = 0; i < threads->count; i++)
        if (strcmp(threads->items[i], number) == 0 ||
            jr_glob_match(threads->items[i], jr_trace_thread_name(filter->trace, thread)))
            wanted = filter->threads_found[i] = true;
    return wanted;
}

static FilteredStack *find_stack(JrFilter *filter, const JrPlayedTrack *track)
{
    JR_COVER(filter->stacks, filter->capacity, track->index);
    FilteredStack *stack = &filter->stacks[track->index];
    if (stack->judged_thread != track->thread + 1) {
        stack->judged_thread = track->thread + 1;
        stack->thread_wanted = wants_thread(filter, track->thread);
    }
    return stack;
}

static bool is_open(const JrFilter *filter, const FilteredStack *stack)
{
    return stack->thread_wanted && !stack->unwanted_at &&
           (stack->wanted_at || !filter->wanted.globs.count);
}

static void show_frames(JrFilter *filter, FilteredStack *stack, const JrPlayedTrack *track)
{
    for (; stack->shown < stack->depth; stack->shown++) {
        const Frame *frame = &stack->frames[stack->shown];
        JrCall call = {.track = track, .function = frame->function, .depth = stack->shown};
        call.flags = frame->flags;
        call.start = frame->start;
        call.sums = frame->sums;
        call.line = frame->line;
        call.values = frame->arguments;
        jr_sink_enter(&filter->target, &call);
    }
}

static void on_enter(void *context, const JrCall *call)
{
    JrFilter *filter = context;
    const JrFilterOptions *options = filter->options;
    FilteredStack *stack = find_stack(filter, call->track);
    if (!stack->unwanted_at && jr_patterns_match(&filter->unwanted, call->function))
        stack->unwanted_at = call->depth + 1;
    if (!stack->wanted_at && jr_patterns_match(&filter->wanted, call->function))
        stack->wanted_at = call->depth + 1;
    uint32_t flags = filter->trace->functions->items[call->function].flags;
    if (!is_open(filter, stack) || (options->depth && stack->depth >= options->depth) ||
        (options->jit_only && !(flags & (JR_FUNCTION_JIT | JR_FUNCTION_LOGICAL))))
        return;
    JR_COVER(stack->frames, stack->capacity, stack->depth);
    stack->frames[stack->depth++] =
        (Frame){call->function,
                call->flags,
                call->depth,
                call->start,
                0,
                call->sums,
                call->line,
                call->values ? jr_values_copy(&jr_heap, call->values) : NULL};
    if (!filter->min_duration)
        show_frames(filter, stack, call->track);
}

static void on_exit_call(void *context, const JrCall *call)
{
    JrFilter *filter = context;
    FilteredStack *stack = &filter->stacks[call->track->index];
    if (stack->unwanted_at == call->depth + 1)
        stack->unwanted_at = 0;
    if (stack->wanted_at == call->depth + 1)
        stack->wanted_at = 0;
    if (!stack->depth || stack->frames[stack->depth - 1].played_depth != call->depth)
        return;
    bool total_has_waits = filter->trace->header.mode == JR_MODE_SAMPLE;
    if (call->total + (total_has_waits ? 0 : call->waited) >= filter->min_duration)
        show_frames(filter, stack, call->track);
    if (stack->frames[stack->depth - 1].arguments)
        free(stack->frames[stack->depth - 1].arguments);
    if (stack->shown < stack->depth--)
        return;
    JrCall shown = *call;
    shown.depth = stack->shown = stack->depth;
    shown.self = call->total - stack->frames[stack->depth].callees;
    if (stack->depth)
        stack->frames[stack->depth - 1].callees += call->total;
    jr_sink_exit(&filter->target, &shown);
}

static void tell(JrFilter *filter, FilteredStack *stack, JrEvent event)
{
    show_frames(filter, stack, event.track);
    stack->pause.depth = event.depth = stack->depth;
    if (stack->pause_state == PAUSE_HELD) {
        stack->pause_state = PAUSE_SHOWN;
        jr_sink_event(&filter->target, &stack->pause);
    }
    jr_sink_event(&filter->target, &event);
}

static void on_event(void *context, const JrEvent *event)
{
    JrFilter *filter = context;
    FilteredStack *stack = find_stack(filter, event->track);
    JrEventKind kind = event->kind;
    if (kind == JR_EVENT_WAKE || kind == JR_EVENT_RESUME) {
        if (stack->pause_state == PAUSE_SHOWN ||
            (stack->pause_state == PAUSE_HELD &&
             event->time - event->since >= filter->min_duration))
            tell(filter, stack, *event);
        stack->pause_state = NO_PAUSE;
    } else if (kind == JR_EVENT_START || kind == JR_EVENT_STOP || kind == JR_EVENT_GAP) {
        tell(filter, stack, *event);
    } else if (kind == JR_EVENT_WAIT || kind == JR_EVENT_SUSPEND) {
        /* Like its running, the waiting of a call that is left out is its caller's. */
        if (!stack->depth && !is_open(filter, stack))
            return;
        stack->pause = *event;
        if (!filter->min_duration)
            tell(filter, stack, *event);
        stack->pause_state = filter->min_duration ? PAUSE_HELD : PAUSE_SHOWN;
    } else if (is_open(filter, stack) && (!filter->min_duration || kind == JR_EVENT_MARK)) {
        tell(filter, stack, *event);
    }
}

JrFilter *jr_filter_new(const JrFilterOptions *options, const JrFunctions *functions)
{
    JrFilter *filter = jr_alloc(&jr_heap, 1, sizeof *filter);
    filter->options = options;
    filter->wanted = (JrPatterns){.globs = options->functions, .functions = functions};
    filter->unwanted = (JrPatterns){.globs = options->not_functions, .functions = functions};
    filter->threads_found = jr_alloc(&jr_heap, options->threads.count + 1, sizeof(bool));
    return filter;
}

JrSink jr_filter_sink(JrFilter *filter, const JrTrace *trace, JrSink target)
{
    const JrFilterOptions *options = filter->options;
    JrTypedTime duration = options->min_duration;
    filter->trace = trace;
    filter->target = target;
    filter->wanted.any_tier = filter->unwanted.any_tier = trace->header.mode == JR_MODE_CODE;
    filter->min_duration = jr_time_on_clock(duration, trace->header.clock);
    if (duration.value && !duration.has_unit && trace->header.clock != JR_CLOCK_INSTR)
        jr_misuse("--min-duration needs a unit (ns, us, ms, s), as this trace measures time");
    for (size_t i = 0; i < filter->capacity; i++)
        filter->stacks[i].judged_thread = 0;
    bool filters = options->functions.count || options->not_functions.count || options->depth ||
                   options->threads.count || options->jit_only || filter->min_duration;
    return filters ? (JrSink){on_enter, on_exit_call, on_event, filter} : target;
}

void jr_filter_finish(JrFilter *filter)
{
    jr_patterns_finish(&filter->wanted);
    jr_patterns_finish(&filter->unwanted);
    for (size_t i = 0; i < filter->options->threads.count; i++)
        if (!filter->threads_found[i])
            jr_warn("no thread matches '%s'; `jitreg info` lists them",
                    filter->options->threads.items[i]);
    for (size_t i = 0; i < filter->capacity; i++)
        free(filter->stacks[i].frames);
    free(filter->stacks);
    free(filter->threads_found);
    free(filter);
}
