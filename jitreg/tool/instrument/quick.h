/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A mode's quick helpers, which handle the plain call, return and tail call in one step.
 *
 * The mode defines the three functions below, and then uses DEFINE_QUICK_HELPERS once for each
 * clock, which defines a Helpers of that name for the Mode's `quick`. Whatever they cannot handle
 * goes to the general helpers, and so reaches the mode through the recorder. */
#ifndef JITREG_TOOL_INSTRUMENT_QUICK_H
#define JITREG_TOOL_INSTRUMENT_QUICK_H

#include "jitreg/tool/clock.h"
#include "jitreg/tool/core_access.h"
#include "jitreg/tool/instrument/helpers.h"
#include "jitreg/tool/instrument/shortcuts.h"
#include "jitreg/tool/record/frames.h"
#include "jitreg/tool/record/recorder.h"
#include "jitreg/tool/symbols/functions.h"
#include "jitreg/tool/symbols/places.h"

/* Like the mode's `enter`, `exit` and `jump`; or they give false, having done nothing. */
INLINE bool enter_quickly(JrFrame *frame, UWord function, JrClock clock);
INLINE bool exit_quickly(JrFrame *frame, JrClock clock);
INLINE bool jump_quickly(JrFrame *frame, UWord function, JrClock clock);

INLINE uint64_t quick_time(JrClock clock)
{
    return clock == JR_CLOCK_INSTR ? trace_clock.instructions : clock_running_time();
}

INLINE bool tell_enter(JrFrame *frame, UWord function, Moment moment, bool is_call)
{
    return is_call && enter_quickly(frame, function, moment.clock);
}

INLINE bool tell_jump(JrFrame *frame, UWord function, Moment moment)
{
    return jump_quickly(frame, function, moment.clock);
}

INLINE bool tell_exit(JrFrame *frame, Moment moment)
{
    return exit_quickly(frame, moment.clock);
}

INLINE void quick_call(JrClock clock, Addr sp, Addr return_address, UWord function, UWord count,
                       Addr resume)
{
    JrStack *stack = recorder.stack;
    if (clock == JR_CLOCK_INSTR)
        trace_clock.instructions += count;
    if (LIKELY(jr_stack_call_is_plain(stack, sp))) {
        const PlainCall call = {stack, sp + ARCH_LINK_SIZE, return_address, resume};
        if (UNLIKELY(!recorder.collecting || !function)) {
            frame_push(&call, function);
            return;
        }
        if (LIKELY(frame_open(stack->top + 1, function, (Moment){.clock = clock}, true, &call)))
            return;
    }
    helper_call_known(sp, return_address, function, 0);
}

/* The shadow stack needs the whole place of a call that is not plain. */
__attribute__((noinline, cold)) static void
slow_call_to(JrClock clock, Addr sp, Addr return_address, Addr target, UWord count, Addr resume)
{
    UWord function = places_find(target).function;
    if (jr_stack_call_is_plain(recorder.stack, sp) && !functions[function].signature)
        quick_call(clock, sp, return_address, function, count, resume);
    else
        helper_call(sp, return_address, target, clock == JR_CLOCK_INSTR ? count : 0);
}

INLINE void quick_call_to(JrClock clock, Addr sp, Addr return_address, Addr target, UWord count,
                          Addr resume)
{
    const CachedPlace *slot = places_slot(target);
    if (LIKELY(slot->address == target) && LIKELY(jr_stack_call_is_plain(recorder.stack, sp)))
        quick_call(clock, sp, return_address, slot->place.function, count, resume);
    else
        slow_call_to(clock, sp, return_address, target, count, resume);
}

__attribute__((noinline, cold)) static Addr slow_return(Addr sp, Addr target)
{
    helper_ret(sp, target, 0);
    return core_dispatcher();
}

INLINE Addr pop(JrStack *stack, JrFrame *top)
{
    stack->top = top - 1;
    return LIKELY(top->resume > RESUME_VOID) ? top->resume : core_dispatcher();
}

__attribute__((noinline, cold)) static Addr return_through_recorder(JrStack *stack)
{
    recorder_leaving(NULL, stack);
    return pop(stack, stack->top);
}

/* Gives the host address to go on at. */
INLINE Addr quick_return(JrClock clock, Addr sp, Addr target, UWord count)
{
    JrStack *stack = recorder.stack;
    JrFrame *top = stack->top;
    if (clock == JR_CLOCK_INSTR)
        trace_clock.instructions += count;
    if (UNLIKELY(!jr_stack_return_is_plain(stack, sp, target)))
        return slow_return(sp, target);
    if (UNLIKELY(!frame_close(top, (Moment){.clock = clock}, true)))
        return return_through_recorder(stack);
    return pop(stack, top);
}

/* A tail call, or the jump out of a linker stub. */
INLINE void quick_jump(JrClock clock, Addr sp, Addr target)
{
    JrStack *stack = recorder.stack;
    JrFrame *top = stack->top;
    const CachedPlace *slot = places_slot(target);
    if (UNLIKELY(slot->address != target)) {
        helper_jump(sp, target);
        return;
    }
    JrCodePlace place = slot->place;
    if (jr_stack_jump_is_plain(stack, sp, place))
        return;
    Moment moment = {.clock = clock};
    if (!LIKELY(jr_stack_jump_is_tail_call(stack, sp + ARCH_LINK_SIZE, target, place) &&
                top->shown != place.function &&
                (top->shown ? frame_jump(top, place.function, moment)
                            : !recorder.collecting ||
                                  frame_open(top, place.function, moment, true, NULL)))) {
        helper_jump(sp, target);
        return;
    }
    top->code = place.function;
    frame_set_level(top, true);
}

INLINE Addr guest_word(const char *state, size_t offset)
{
    return jr_load64((const uint8_t *)state + offset);
}

#ifdef ARCH_SHORTCUTS
#define RETURN_ADDRESS ((Addr)__builtin_return_address(0))
#define DEFINE_SHORTCUTS(name, clock)                                                              \
    static UWord name##_call_known_from(Addr sp, Addr return_address, UWord function, UWord count) \
    {                                                                                              \
        quick_call(clock, sp, return_address, function, count, RETURN_ADDRESS);                    \
        return arch_return_by_jump();                                                              \
    }                                                                                              \
    static UWord name##_call_from(Addr sp, Addr return_address, Addr target, UWord count)          \
    {                                                                                              \
        quick_call_to(clock, sp, return_address, target, count, RETURN_ADDRESS);                   \
        return arch_return_by_jump();                                                              \
    }                                                                                              \
    __attribute__((used)) static UWord name##_leave(const char *state, Addr *go_on_at)             \
    {                                                                                              \
        *go_on_at = quick_return(clock, guest_word(state, ARCH_SP), guest_word(state, ARCH_IP),    \
                                 guest_word(state, RETURN_COUNT_OFFSET));                          \
        return 1;                                                                                  \
    }                                                                                              \
    ARCH_SHORTCUTS(name);                                                                          \
    extern const char name##_leave_shortcut[];                                                     \
    static const Shortcuts name##_shortcuts = {name##_call_known_from, name##_call_from,           \
                                               name##_leave_shortcut};
#define SHORTCUTS(name) &name##_shortcuts
#else
#define DEFINE_SHORTCUTS(name, clock)
#define SHORTCUTS(name) NULL
#endif

#define DEFINE_QUICK_HELPERS(name, clock)                                                          \
    static void name##_call_known(Addr sp, Addr return_address, UWord function, UWord count)       \
    {                                                                                              \
        quick_call(clock, sp, return_address, function, count, 0);                                 \
    }                                                                                              \
    static void name##_call(Addr sp, Addr return_address, Addr target, UWord count)                \
    {                                                                                              \
        quick_call_to(clock, sp, return_address, target, count, 0);                                \
    }                                                                                              \
    static void name##_ret(Addr sp, Addr target, UWord count)                                      \
    {                                                                                              \
        quick_return(clock, sp, target, count);                                                    \
    }                                                                                              \
    static void name##_jump(Addr sp, Addr target)                                                  \
    {                                                                                              \
        quick_jump(clock, sp, target);                                                             \
    }                                                                                              \
    DEFINE_SHORTCUTS(name, clock)                                                                  \
    static const Helpers name = {name##_call_known, name##_call, name##_ret, name##_jump,          \
                                 SHORTCUTS(name)}

#endif
