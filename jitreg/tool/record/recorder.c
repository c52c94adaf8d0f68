/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decides which frames are shown, and keeps what is shown well nested. */
#include "jitreg/tool/record/recorder.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/patterns.h"
#include "jitreg/tool/record/arguments.h"
#include "jitreg/tool/record/backtrace.h"
#include "jitreg/tool/record/frames.h"
#include "jitreg/tool/signatures.h"
#include "jitreg/tool/symbols/functions.h"

/* A frame's `marks`. */
enum {
    TOGGLED = 1, /* in or under a function of --toggle-collect */
    HELD = 2,    /* not yet known to last for --min-duration */
    HELD_CALL = 4,
    CONTINUES = 8, /* not yet shown, and control came to the middle of its function */
};

enum {
    TOGGLE_PATTERN = 1 << PATTERN_TOGGLE,
    SKIP_PATTERNS = 1 << PATTERN_FN_SKIP | 1 << PATTERN_OBJ_SKIP,
    BACKTRACE_PATTERN = 1 << PATTERN_BACKTRACE,
};

Recorder recorder;

static UInt period = 1;   /* changes whenever the mode forgets all frames */
static size_t first_held; /* an index into the current stack, or 0 */
static Bool is_running;   /* whether the mode was told of a thread that has not paused since */
static uint64_t discards; /* a stack's `stamp` is what this was when it was last checked */
static void (*collect_in_all_threads)(Bool on);

static Bool is_full(void)
{
    return recorder.mode->is_full && recorder.mode->is_full();
}

INLINE bool tell_enter(JrFrame *frame, UWord function, Moment moment, bool is_call)
{
    recorder.mode->enter(frame, (UInt)function, moment.time, is_call);
    return true;
}

INLINE bool tell_jump(JrFrame *frame, UWord function, Moment moment)
{
    recorder.mode->jump(frame, (UInt)function, moment.time);
    return true;
}

INLINE bool tell_exit(JrFrame *frame, Moment moment)
{
    recorder.mode->exit(frame, moment.time);
    return true;
}

/* Sets what a frame takes from its function and its caller. */
static UInt classify(JrFrame *frame)
{
    UInt function = jr_frame_function(frame);
    UInt patterns = functions[function].patterns;
    Bool visible = function && !(patterns & SKIP_PATTERNS) && frame[-1].level < options.max_depth;
    frame_set_level(frame, visible);
    frame->marks |= (frame[-1].marks & TOGGLED) | (patterns & TOGGLE_PATTERN ? TOGGLED : 0);
    return patterns;
}

static Bool is_collected(const JrFrame *frame)
{
    return recorder.collecting && (!(patterns_given & TOGGLE_PATTERN) || (frame->marks & TOGGLED));
}

/* NULL unless --values names the function. */
static const JrSignature *signature_of(UInt function)
{
    return functions[function].signature ? signatures_get(functions[function].signature) : NULL;
}

/* Of the call that has just begun; or NULL. */
static const JrValues *read_arguments(const JrFrame *frame, Bool is_call)
{
    UInt function = jr_frame_function(frame);
    if (LIKELY(!functions[function].signature) || !is_call || recorder.is_in_mid_block)
        return NULL;
    return arguments_read(recorder.tid, signature_of(function));
}

static void tell_values(const JrValues *values, JrRecordKind kind)
{
    for (size_t i = 0; values && i < values->count; i++) {
        JrFields fields = jr_values_record(values, i, kind);
        recorder.mode->event(0, &fields);
    }
}

/* A frame that ends in any other way than by its own return has no result. */
static void tell_result(const JrFrame *frame)
{
    const JrSignature *signature = signature_of(frame->shown);
    if (UNLIKELY(signature) && frame->return_address &&
        frame->return_address == recorder.transfer.target && frame->base == recorder.transfer.sp)
        tell_values(arguments_read_result(recorder.tid, signature), JR_RECORD_RESULT);
}

static void show(JrFrame *frame, ULong time, Bool is_call, const JrValues *arguments)
{
    UInt function = functions_shown(frame);
    tell_values(arguments, JR_RECORD_ARGUMENT);
    if (frame->marks & CONTINUES)
        recorder.mode->event(time, &(JrFields){.kind = JR_RECORD_CONTINUE});
    frame->marks &= ~CONTINUES;
    frame_open(frame, function, (Moment){time}, is_call, NULL);
}

void recorder_flush(void)
{
    if (!first_held)
        return;
    JrStack *stack = recorder.stack;
    for (JrFrame *frame = stack->frames + first_held; frame <= stack->top; frame++) {
        if (frame->marks & HELD)
            show(frame, frame->time, (frame->marks & HELD_CALL) != 0,
                 arguments_held((size_t)(frame - stack->frames)));
        frame->marks &= TOGGLED;
    }
    first_held = 0;
}

static void show_or_hold(JrStack *stack, JrFrame *frame, ULong time, Bool is_call)
{
    if (!options.min_duration) {
        show(frame, time, is_call, read_arguments(frame, is_call));
        return;
    }
    if (signatures_given)
        arguments_hold((size_t)(frame - stack->frames), read_arguments(frame, is_call));
    frame->time = time;
    frame->marks |= HELD | (is_call ? HELD_CALL : 0);
    first_held = first_held ? first_held : (size_t)(frame - stack->frames);
}

/* Shows the frames below `end`, which were entered unseen. */
static void inherit(JrStack *stack, const JrFrame *end, ULong time)
{
    for (JrFrame *frame = stack->frames + 1; frame < end; frame++) {
        /* A skipped function may have taken the place of one that was shown. */
        classify(frame);
        if (frame_is_visible(frame))
            show_or_hold(stack, frame, time, False);
    }
}

static void begin_call(JrStack *stack, Bool was_collected, Bool is_call)
{
    JrFrame *frame = stack->top;
    if (!is_collected(frame))
        return;
    ULong now = clock_now();
    if (!was_collected) {
        inherit(stack, frame, now);
        classify(frame);
    }
    if (!frame_is_visible(frame))
        return;
    Bool is_marker = (functions[frame->code].flags & JR_FUNCTION_SYNTHETIC) != 0;
    /* What lies on an empty stack or on unknown frames began out of sight. */
    if (!is_call && !is_marker && frame[-1].level &&
        !(functions[frame[-1].code].flags & JR_FUNCTION_SYNTHETIC))
        frame->marks |= CONTINUES;
    show_or_hold(stack, frame, now, is_call);
}

static void end_call(JrStack *stack, JrFrame *frame, ULong now)
{
    if ((frame->marks & HELD) && now >= frame->time + options.min_duration)
        recorder_flush();
    tell_result(frame);
    frame_close(frame, (Moment){now}, false);
    frame->marks &= TOGGLED;
    if (first_held == (size_t)(frame - stack->frames))
        first_held = 0;
}

void recorder_backtrace(const HChar *heading, Addr ip)
{
    if (recorder.stack)
        backtrace_print(heading, recorder.stack, recorder.thread, recorder.tid, ip);
}

static void print_entry(void)
{
    recorder_backtrace("Backtrace on entry", functions[recorder.stack->top->code].address);
}

/* The top frame's function has just been called. False if that leaves collection as it is;
 * otherwise the frame needs nothing more. A function that is both kinds of marker acts as each in
 * turn. */
static Bool obey_marker(JrStack *stack, UInt patterns)
{
    if (!(patterns & PATTERNS_OF_MARKERS))
        return False;
    patterns_note_entry(functions_name(jr_frame_function(stack->top)));
    if (!(patterns & 1 << (recorder.collecting ? PATTERN_STOP : PATTERN_START)))
        return False;
    if (recorder.collecting) {
        collect_in_all_threads(False);
        return True;
    }
    /* A start shows the open frames as entered earlier, but this one is a call. */
    stack->top--;
    collect_in_all_threads(True);
    stack->top++;
    recorder.is_at_start = True;
    begin_call(stack, is_collected(stack->top - 1), True);
    recorder.is_at_start = False;
    return True;
}

void recorder_entered(void *context, JrStack *stack, bool is_call)
{
    (void)context;
    JrFrame *frame = stack->top;
    frame->shown = 0;
    UInt patterns = classify(frame);
    if ((patterns & BACKTRACE_PATTERN) && is_call)
        print_entry();
    if (is_call && obey_marker(stack, patterns))
        return;
    if (recorder.collecting && is_full())
        recorder_collect(False);
    begin_call(stack, is_collected(frame - 1), is_call);
}

void recorder_leaving(void *context, JrStack *stack)
{
    (void)context;
    JrFrame *frame = stack->top;
    if (!is_collected(frame))
        return;
    ULong now = clock_now();
    Bool callers_stay = is_collected(frame - 1);
    do
        end_call(stack, frame--, now);
    while (!callers_stay && frame > stack->frames);
}

static void parting(void *context, JrStack *stack)
{
    if (is_collected(stack->top))
        recorder_flush();
    if (stack->top->shown)
        recorder.mode->event(clock_now(), &(JrFields){.kind = JR_RECORD_CUT});
    recorder_leaving(context, stack);
}

static void replaced(void *context, JrStack *stack, uint32_t old, bool is_call)
{
    JrFrame *frame = stack->top;
    JrFrame next = *frame;
    Bool was_collected = is_collected(frame);
    UInt patterns = classify(frame);
    if ((patterns & BACKTRACE_PATTERN) && is_call)
        print_entry();
    if (is_call && obey_marker(stack, patterns))
        return;
    Bool is_unsure = old && functions_compare(context, old, frame->code) == JR_KIN_UNSURE;
    if ((!frame_is_visible(frame) && next.shown) || (is_unsure && options.min_duration)) {
        /* What a skipped function does is charged to the one that jumped to it. */
        frame->level = next.level;
    } else if (was_collected && frame->shown && frame->shown != frame->code && is_call &&
               !options.min_duration) {
        UInt function = functions_shown(frame);
        tell_values(read_arguments(frame, is_call), JR_RECORD_ARGUMENT);
        frame_jump(frame, function, (Moment){clock_now()});
    } else {
        UInt code = frame->code;
        UInt level = frame->level;
        frame->code = old;
        frame->level = next.level;
        if (was_collected)
            end_call(stack, frame, clock_now());
        frame->code = code;
        frame->level = level;
        begin_call(stack, was_collected, is_call);
    }
}

static void show_stack(void)
{
    JrStack *stack = recorder.stack;
    StackState *state = stack ? stack->data : NULL;
    if (state && state->period && state->period != period) {
        stacks_forget(state);
        for (JrFrame *frame = stack->top; frame > stack->frames; frame--) {
            frame->shown = 0;
            frame->marks &= TOGGLED;
        }
    }
    if (!recorder.collecting || !stack)
        return;
    state = stacks_state(stack);
    Bool is_new = !state->period;
    ULong now = clock_now();
    stacks_wake(state, now);
    state->period = period;
    state->thread = recorder.thread;
    recorder.mode->run(state, now);
    is_running = True;
    if (is_new && is_collected(stack->top))
        inherit(stack, stack->top + 1, now);
}

static void check_resumes(JrStack *stack)
{
    if (stack->stamp == discards)
        return;
    stack->stamp = discards;
    for (JrFrame *frame = stack->top; frame > stack->frames && frame->resume != RESUME_VOID;
         frame--)
        frame->resume = RESUME_VOID;
}

void recorder_void_resumes(void)
{
    discards++;
    if (recorder.stack)
        check_resumes(recorder.stack);
}

void recorder_run(UInt thread, JrFlow *flow)
{
    if (is_running && recorder.stack == flow->stack && recorder.thread == thread)
        return;
    recorder_flush();
    recorder.thread = thread;
    recorder.flow = flow;
    recorder.stack = flow->stack;
    check_resumes(flow->stack);
    show_stack();
}

void recorder_pause(ULong time, JrPause reason, UInt syscall)
{
    recorder_flush();
    if (is_running)
        recorder.mode->pause(time, reason, syscall);
    if (is_running && reason != JR_PAUSE_ENDED)
        stacks_wait(recorder.stack->data, time, reason);
    is_running = False;
}

static void switched(void *context, JrFlow *flow)
{
    (void)context;
    recorder_run(recorder.thread, flow);
}

static void dropping(void *context, JrStack *stack)
{
    (void)context;
    StackState *state = stack->data;
    if (recorder.stack == stack)
        recorder.stack = NULL;
    if (!state)
        return;
    recorder_event(&(JrFields){JR_RECORD_DROP, 1, {state->encoded.id}, {NULL}});
    stacks_drop(state);
}

static void renewed(void *context, JrStack *stack)
{
    (void)context;
    for (JrFrame *frame = stack->frames + 1; frame <= stack->top; frame++) {
        frame->resume = frame->shown = frame->marks = 0;
        classify(frame);
    }
}

static const uint8_t *guest_page(void *context, uint64_t address)
{
    (void)context;
    uint8_t first;
    return VG_(jit_read_guest)(&first, address, sizeof first) ? (const uint8_t *)address : NULL;
}

static uint32_t unknown_frames(void *context)
{
    (void)context;
    return functions_find("<unknown frames>", 0, JR_FUNCTION_SYNTHETIC, 0);
}

static bool is_compiled(void *context, uint32_t function)
{
    (void)context;
    return function && !(functions[function].flags & (JR_FUNCTION_JIT | JR_FUNCTION_SYNTHETIC));
}

void recorder_event(const JrFields *fields)
{
    if (fields->kind == JR_RECORD_MARK && !recorder.collecting)
        return;
    if (fields->kind == JR_RECORD_MARK)
        recorder_flush();
    recorder.mode->event(first_held ? 0 : clock_now(), fields);
}

void recorder_begin(Bool collecting)
{
    period++;
    first_held = 0;
    is_running = False;
    stacks_clear_waits();
    recorder.collecting = collecting;
    show_stack();
}

void recorder_collect(Bool on)
{
    if (on == recorder.collecting || (on && is_full()))
        return;
    recorder_flush();
    ULong now = clock_now();
    stacks_settle(now);
    recorder.mode->event(now, &(JrFields){.kind = on ? JR_RECORD_START : JR_RECORD_STOP});
    recorder_begin(on);
}

Bool recorder_mark(const HChar *text)
{
    recorder_event(&(JrFields){JR_RECORD_MARK, 0, {0}, {text}});
    return True;
}

void recorder_start(const Mode *mode, void (*collect)(Bool on))
{
    collect_in_all_threads = collect;
    recorder.mode = mode;
    recorder.shadow = (JrShadow){.allocator = &jr_core_allocator,
                                 .listener = {.entered = recorder_entered,
                                              .leaving = recorder_leaving,
                                              .parting = parting,
                                              .replaced = replaced,
                                              .switched = switched,
                                              .dropping = dropping,
                                              .renewed = renewed,
                                              .compare = functions_compare,
                                              .is_compiled = is_compiled,
                                              .page = guest_page,
                                              .unknown = unknown_frames},
                                 .link_size = ARCH_LINK_SIZE};
    /* These filters count and time frames at once, so they need each to be a real one. */
    recorder.shadow.nests_unsure = !options.min_duration && options.max_depth == JR_DEPTH_MAX;
}
