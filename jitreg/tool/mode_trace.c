/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --mode=trace: every event goes straight to the file. */
#include "jitreg/tool/backend.h"

#include "pub_tool_libcprint.h"

#include "jitreg/tool/clock.h"
#include "jitreg/tool/places.h"
#include "jitreg/tool/recorder.h"

#define INLINE static inline __attribute__((always_inline))

INLINE uint64_t advance(JrClock clock, UWord count)
{
    return clock == JR_CLOCK_INSTR ? trace_clock.instructions += count : clock_running_time();
}

INLINE void call_known(JrClock clock, Addr sp, Addr return_address, UWord function, UWord count)
{
    JrStack *stack = recorder.stack;
    uint64_t now = advance(clock, count);
    if (!LIKELY(jr_stack_call_is_plain(stack, sp) &&
                (!function || jr_encode_enter_quickly(&file_encoder, now, function)))) {
        helper_call_known(sp, return_address, function, 0);
        return;
    }
    JrFrame *frame =
        jr_stack_push_plain(stack, sp + ARCH_LINK_SIZE, return_address, (uint32_t)function);
    frame->shown = (uint32_t)function;
    frame->level = frame[-1].level + (function != 0);
}

INLINE void ret(JrClock clock, Addr sp, Addr target, UWord count)
{
    JrStack *stack = recorder.stack;
    JrFrame *top = stack->top;
    uint64_t now = advance(clock, count);
    if (LIKELY(jr_stack_return_is_plain(stack, sp, target) && top->shown &&
               jr_encode_exit_quickly(&file_encoder, now)))
        stack->top = top - 1;
    else
        helper_ret(sp, target, 0);
}

/* Handles a tail call, and the jump out of a linker stub. */
INLINE void jump(JrClock clock, Addr sp, Addr target)
{
    JrStack *stack = recorder.stack;
    JrFrame *top = stack->top;
    JrCodePlace place = places_find(target);
    if (jr_stack_jump_is_plain(stack, sp, place))
        return;
    if (!LIKELY(jr_stack_jump_is_tail_call(stack, sp + ARCH_LINK_SIZE, target, place) &&
                recorder.collecting && top->shown != place.function)) {
        helper_jump(sp, target);
        return;
    }
    uint64_t now = advance(clock, 0);
    if (top->shown)
        jr_encode_jump(&file_encoder, now, place.function);
    else if (!jr_encode_enter_quickly(&file_encoder, now, place.function))
        jr_encode_enter(&file_encoder, now, place.function);
    top->code = top->shown = place.function;
    top->level = top[-1].level + 1;
}

#define DEFINE_HELPERS(name, clock)                                                                \
    static void name##_call_known(Addr sp, Addr return_address, UWord function, UWord count)       \
    {                                                                                              \
        call_known(clock, sp, return_address, function, count);                                    \
    }                                                                                              \
    static void name##_call(Addr sp, Addr return_address, Addr target, UWord count)                \
    {                                                                                              \
        call_known(clock, sp, return_address, places_find(target).function, count);                \
    }                                                                                              \
    static void name##_ret(Addr sp, Addr target, UWord count)                                      \
    {                                                                                              \
        ret(clock, sp, target, count);                                                             \
    }                                                                                              \
    static void name##_jump(Addr sp, Addr target)                                                  \
    {                                                                                              \
        jump(clock, sp, target);                                                                   \
    }                                                                                              \
    static const Helpers name = {name##_call_known, name##_call, name##_ret, name##_jump}

DEFINE_HELPERS(timed, JR_CLOCK_TIME);
DEFINE_HELPERS(counted, JR_CLOCK_INSTR);

static void on_event(ULong time, const JrFields *fields)
{
    jr_encode_record(&file_encoder, time, fields);
}

static Bool begin(FilePosition *position)
{
    Bool continues = position->size != 0;
    if (!file_open(position, True, recorder_list_frames))
        return False;
    if (continues) {
        /* The frames of the program that called exec end here. */
        on_event(0, &(JrFields){.kind = JR_RECORD_STOP});
        on_event(0, &(JrFields){.kind = JR_RECORD_START});
    }
    return True;
}

static void resume(FilePosition *position)
{
    JrEncoder before = file_encoder;
    if (file_open(position, False, recorder_list_frames))
        file_encoder.notes_only |= before.notes_only;
}

static void on_enter(JrFrame *frame, UInt function, ULong time, Bool is_call)
{
    (void)frame;
    if (is_call)
        jr_encode_enter(&file_encoder, time, function);
    else
        jr_encode_inherit(&file_encoder, time, function);
}

static void on_leave(JrFrame *frame, ULong time)
{
    (void)frame;
    jr_encode_exit(&file_encoder, time);
}

static void on_jump(JrFrame *frame, UInt function, ULong time)
{
    (void)frame;
    jr_encode_jump(&file_encoder, time, function);
}

static void on_run(UInt thread, JrStack *stack, ULong time)
{
    Lane *lane = stack->data;
    jr_encode_switch(&file_encoder, time, thread, &lane->track);
}

static void on_pause(ULong time, JrPause reason, UInt syscall)
{
    jr_encode_pause(&file_encoder, time, reason, syscall);
}

static Bool is_full(void)
{
    return !file_encoder.chunk || file_encoder.notes_only;
}

/* Every event is in the file already. */
static Bool snapshot(const HChar *label)
{
    recorder_event(&(JrFields){JR_RECORD_MARK, 0, {0}, {label}});
    return True;
}

const Backend trace_backend = {
    .product = "the trace",
    .quick = {[JR_CLOCK_TIME] = &timed, [JR_CLOCK_INSTR] = &counted},
    .begin = begin,
    .end = file_close,
    .resume = resume,
    .enter = on_enter,
    .exit = on_leave,
    .jump = on_jump,
    .run = on_run,
    .pause = on_pause,
    .event = on_event,
    .is_full = is_full,
    .snapshot = snapshot,
};
