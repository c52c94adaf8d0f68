/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --mode=sample: at each tick of the clock, the shadow stack goes to the file.
 *
 * No timer is involved. As a tick nears, guest code runs in ever shorter stretches; for the last
 * few microseconds every call and return reads the clock too. So the sample has the function that
 * was running at the tick itself. */
#include "jitreg/tool/record/mode.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"
#include "pub_tool_threadstate.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/instrument/quick.h"
#include "jitreg/tool/modes/contexts.h"
#include "jitreg/tool/modes/sample_lines.h"
#include "jitreg/tool/modes/sample_resident.h"
#include "jitreg/tool/modes/streaming.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/symbols/functions.h"

enum {
    NEAR = 4000,                 /* nanoseconds or instructions before a tick */
    COST_UNIT = 16,              /* a block's cost is kept in sixteenths */
    COST_MOST = 200 * COST_UNIT, /* beyond it the time went to something else */
    INTERVAL_LEAST_NS = 1000,
};

static const HChar *interval_text;
static ULong interval = 1000000;
static Bool with_memory;

static StackState *running;
static ULong ticks_taken;
static ULong next_tick;
static Bool is_near;
static ULong dropped;
static UInt written_contexts;

/* Each interval has one tick, at a fixed but scattered place, so no rhythm of the guest's can fall
 * into step with them. */
static ULong tick_time(ULong index)
{
    ULong mixed = (index + 1) * 0x9E3779B97F4A7C15ULL;
    mixed = (mixed ^ mixed >> 31) * 0xBF58476D1CE4E5B9ULL;
    return index * interval + (mixed >> 16) % interval + 1;
}

static ULong ticks_until(ULong time)
{
    ULong index = time / interval;
    return index + (tick_time(index) <= time);
}

/* Gives how many ticks it passes. */
static ULong skip_to(ULong time)
{
    ULong passed = time < next_tick ? 0 : ticks_until(time) - ticks_taken;
    ticks_taken += passed;
    next_tick = tick_time(ticks_taken);
    is_near &= !passed || next_tick - time < NEAR;
    return passed;
}

/* 0 if the filters leave no frame. */
static UInt find_context(const JrStack *stack)
{
    const JrFrame *outermost = stack->top + 1;
    for (size_t count = 0; outermost - 1 > stack->frames && count < SAMPLE_FRAMES_MAX;)
        count += (--outermost)->shown != 0;
    UInt root = contexts_child(0, 1);
    UInt node = root;
    if (outermost[-1].level)
        node = contexts_child(node, functions_find("<partial>", 0, JR_FUNCTION_SYNTHETIC, 0));
    for (const JrFrame *frame = outermost; frame <= stack->top; frame++)
        node = frame->shown ? contexts_child(node, frame->shown) : node;
    while (written_contexts < contexts.count)
        contexts_write(++written_contexts);
    return node == root ? 0 : node;
}

/* `ip` counts only if it lies in the innermost function. */
static void write_sample(const StackState *state, ULong ticks, ULong time, Addr ip, UInt flags)
{
    bool was_running = clock_hold();
    UInt node = find_context(state->stack);
    Bool has_frames = node && contexts.nodes[node].function != contexts.overflow;
    SampleLines lines = has_frames ? sample_lines_find(state->stack, ip) : (SampleLines){0};
    if (node)
        jr_encode_record(
            &recording_encoder, time,
            &(JrFields){JR_RECORD_SAMPLE,
                        8,
                        {state->thread, contexts_id(node), ticks * interval, flags, lines.file,
                         lines.line, with_memory ? resident_kib() : 0, lines.callers},
                        {NULL}});
    dropped += node && recording_is_full() ? ticks : 0;
    if (was_running)
        clock_release();
}

/* `ending` is the frame that is about to end, or NULL. */
static Addr current_instruction(const JrFrame *ending)
{
    Addr ip = VG_(get_IP)(recorder.tid);
    if (ending && ip == ending->return_address)
        VG_(get_shadow_regs_area)(recorder.tid, (UChar *)&ip, 1,
                                  RETURN_SITE_OFFSET - sizeof(VexGuestArchState), sizeof ip);
    return ip;
}

static void sample_if_due(ULong time, const JrFrame *ending)
{
    if (time < next_tick)
        return;
    /* Only a stop of the clock shows for how long the process was not running. */
    if (options.clock == JR_CLOCK_CPU && clock_hold()) {
        time = clock_now();
        clock_release();
    }
    ULong ticks = skip_to(time);
    if (ticks && running)
        write_sample(running, ticks, time, current_instruction(ending), 0);
}

static void on_poll(Bool has_stopped, ULong blocks)
{
    static ULong start_time;
    static ULong start_blocks;
    static ULong block_cost = 64 * COST_UNIT;
    ULong now = clock_now();
    sample_if_due(now, NULL);
    if (has_stopped && blocks > start_blocks + 16 && now > start_time)
        block_cost =
            VG_MIN((now - start_time) * COST_UNIT / (blocks - start_blocks) + 1, COST_MOST);
    start_time = now;
    start_blocks = blocks;
    ULong left = next_tick > now ? next_tick - now : 0;
    is_near = running && left < NEAR;
    ULong stretch = (is_near ? left : left / 2) * COST_UNIT / block_cost + 1;
    VG_(jit_limit_run)(running ? stretch : ~0ULL);
}

INLINE bool enter_quickly(JrFrame *frame, UWord function, JrClock clock)
{
    (void)frame, (void)function, (void)clock;
    return !is_near;
}

INLINE bool exit_quickly(JrFrame *frame, JrClock clock)
{
    (void)frame, (void)clock;
    return !is_near;
}

INLINE bool jump_quickly(JrFrame *frame, UWord function, JrClock clock)
{
    return enter_quickly(frame, function, clock);
}

DEFINE_QUICK_HELPERS(timed, JR_CLOCK_TIME);
DEFINE_QUICK_HELPERS(counted, JR_CLOCK_INSTR);

static void on_enter(JrFrame *frame, UInt function, ULong time, Bool is_call)
{
    (void)frame, (void)function, (void)is_call;
    sample_if_due(time, NULL);
}

static void on_leave(JrFrame *frame, ULong time)
{
    sample_if_due(time, frame);
}

static void on_jump(JrFrame *frame, UInt function, ULong time)
{
    on_enter(frame, function, time, True);
}

static void on_run(StackState *state, ULong time)
{
    sample_if_due(time, NULL);
    running = state;
}

static void on_pause(ULong time, JrPause reason, UInt syscall)
{
    (void)reason, (void)syscall;
    on_run(NULL, time);
}

static void on_waited(StackState *state, ULong until)
{
    ULong ticks = ticks_until(until) - ticks_until(state->since);
    if (ticks && options.clock == JR_CLOCK_TIME && state->reason == JR_PAUSE_SYSCALL)
        write_sample(state, ticks, until, 0, JR_SAMPLE_BLOCKED);
}

static void on_forget(StackState *state)
{
    running = state == running ? NULL : running;
}

static void on_event(ULong time, const JrFields *fields)
{
    if (fields->kind == JR_RECORD_STOP)
        on_run(NULL, time);
    if (fields->kind != JR_RECORD_DROP && fields->kind != JR_RECORD_CONTINUE &&
        fields->kind != JR_RECORD_CUT)
        recording_event(time, fields);
}

static Bool begin(Output *output)
{
    running = NULL;
    dropped = written_contexts = 0;
    ticks_taken = next_tick = 0;
    skip_to(clock_now());
    contexts_begin(output, UINT32_MAX);
    sample_lines_begin(output->ids);
    return streaming_begin(output);
}

static void end(Output *output, JrEnd reason, ULong detail)
{
    stacks_settle(clock_now());
    HChar count[24];
    VG_(sprintf)(count, "%llu", dropped);
    recording_info("dropped-samples", count);
    streaming_end(output, reason, detail);
    contexts_end(output);
    output->ids = VG_MAX(output->ids, sample_lines_last_id());
}

static const HChar usage[] =
    "\n  for --mode=sample:\n"
    "    --sample-interval=<duration>  [1ms, or 1000000 instructions]\n"
    "    --sample-memory=no|yes     also note the guest's resident memory [no]\n";

static const OptionRule own_options[] = {
    {CONTEXTS_OPTION_RULE},
    {"--sample-", "only --mode=sample takes samples"},
    {"--clock=cpu", "that clock is too slow to read at each call; use --mode=sample"},
    {NULL, NULL},
};

static const OptionRule refused_options[] = {
    {"--min-duration=", "this mode does not time calls"},
    {NULL, NULL},
};

static Bool parse_option(const HChar *argument)
{
    return VG_STR_CLO(argument, "--sample-interval", interval_text) ||
           VG_BOOL_CLO(argument, "--sample-memory", with_memory) || contexts_parse_option(argument);
}

static void finish_options(void)
{
    if (interval_text)
        interval = options_duration("--sample-interval", interval_text);
    if (interval < (options.clock == JR_CLOCK_INSTR ? 1 : INTERVAL_LEAST_NS))
        options_refuse("--sample-interval", interval_text, "the least is 1us, or one instruction.");
}

const Mode sample_mode = {
    .product = "the samples",
    .usage = usage,
    .parse_option = parse_option,
    .finish_options = finish_options,
    .own_options = own_options,
    .refused_options = refused_options,
    .keeps_return_site = True,
    .quick = {[JR_CLOCK_TIME] = &timed, [JR_CLOCK_INSTR] = &counted, [JR_CLOCK_CPU] = &timed},
    .begin = begin,
    .end = end,
    .resume = streaming_resume,
    .enter = on_enter,
    .exit = on_leave,
    .jump = on_jump,
    .run = on_run,
    .pause = on_pause,
    .event = on_event,
    .snapshot = recorder_mark,
    .waited = on_waited,
    .forget = on_forget,
    .poll = on_poll,
};
