/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --mode=trace: every event goes straight to the file. */
#include "jitreg/tool/record/mode.h"

#include "jitreg/tool/instrument/quick.h"
#include "jitreg/tool/modes/streaming.h"

INLINE bool enter_quickly(JrFrame *frame, UWord function, JrClock clock)
{
    (void)frame;
    return jr_encode_enter_quickly(&recording_encoder, quick_time(clock), function);
}

INLINE bool exit_quickly(JrFrame *frame, JrClock clock)
{
    (void)frame;
    return jr_encode_exit_quickly(&recording_encoder, quick_time(clock));
}

INLINE bool jump_quickly(JrFrame *frame, UWord function, JrClock clock)
{
    (void)frame;
    return jr_encode_jump_quickly(&recording_encoder, quick_time(clock), function);
}

DEFINE_QUICK_HELPERS(timed, JR_CLOCK_TIME);
DEFINE_QUICK_HELPERS(counted, JR_CLOCK_INSTR);

static void on_enter(JrFrame *frame, UInt function, ULong time, Bool is_call)
{
    (void)frame;
    if (is_call)
        jr_encode_enter(&recording_encoder, time, function);
    else
        jr_encode_inherit(&recording_encoder, time, function);
}

static void on_leave(JrFrame *frame, ULong time)
{
    (void)frame;
    jr_encode_exit(&recording_encoder, time);
}

static void on_jump(JrFrame *frame, UInt function, ULong time)
{
    (void)frame;
    jr_encode_jump(&recording_encoder, time, function);
}

static void on_run(StackState *state, ULong time)
{
    jr_encode_switch(&recording_encoder, time, state->thread, &state->encoded);
}

static void on_pause(ULong time, JrPause reason, UInt syscall)
{
    jr_encode_pause(&recording_encoder, time, reason, syscall);
}

static const HChar usage[] =
    "\n  for --mode=trace and --mode=ring:\n"
    "    --values=<glob>:<signature>  record arguments and results, as in\n"
    "                               --values='fib:i32->i64'; the types are i32 i64 u32\n"
    "                               u64 f32 f64 ptr str; may be repeated\n";

static const OptionRule own_options[] = {
    {"--values=", "only --mode=trace and --mode=ring keep single calls"},
    {NULL, NULL},
};

const Mode trace_mode = {
    .product = "the trace",
    .usage = usage,
    .own_options = own_options,
    .quick = {[JR_CLOCK_TIME] = &timed, [JR_CLOCK_INSTR] = &counted},
    .begin = streaming_begin,
    .end = streaming_end,
    .resume = streaming_resume,
    .enter = on_enter,
    .exit = on_leave,
    .jump = on_jump,
    .run = on_run,
    .pause = on_pause,
    .event = recording_event,
    .snapshot = recorder_mark,
    .is_full = recording_is_full,
};
