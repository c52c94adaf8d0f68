/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How a frame is opened and closed, for the recorder and for the quick helpers alike.
 *
 * A JrFrame's `shown` is the function that the mode was told of, or 0. Its `level` is the number of
 * frames up to this one that the filters let through.
 *
 * The file that includes this defines the three tell_ functions, which are compiled in. */
#ifndef JITREG_TOOL_RECORD_FRAMES_H
#define JITREG_TOOL_RECORD_FRAMES_H

#include "pub_tool_basics.h"

#include "jitreg/stack/shadow.h"
#include "jitreg/trace/format.h"

#define INLINE static inline __attribute__((always_inline))

/* When something happens. The recorder gives the time. A quick helper gives only the clock, so that
 * a mode that needs no time reads none. */
typedef union {
    ULong time;
    JrClock clock;
} Moment;

/* Each tells the mode, or gives false, having done nothing. */
INLINE bool tell_enter(JrFrame *frame, UWord function, Moment moment, bool is_call);
INLINE bool tell_jump(JrFrame *frame, UWord function, Moment moment);
INLINE bool tell_exit(JrFrame *frame, Moment moment);

INLINE void frame_set_level(JrFrame *frame, bool is_visible)
{
    frame->level = frame[-1].level + is_visible;
}

INLINE bool frame_is_visible(const JrFrame *frame)
{
    return frame->level > frame[-1].level;
}

/* A call that does no more than push a frame. */
typedef struct {
    JrStack *stack;
    Addr base;
    Addr return_address;
    Addr resume;
} PlainCall;

/* Pushes a frame that no filter applies to, and that is not shown. */
INLINE JrFrame *frame_push(const PlainCall *call, UWord function)
{
    JrFrame *frame = jr_stack_push_plain(call->stack, call->base, call->return_address,
                                         (uint32_t)function, call->resume);
    frame_set_level(frame, function != 0);
    frame->shown = 0;
    return frame;
}

/* The rest give false, and change nothing, if the mode could not be told. */

/* `call` is NULL, or is what pushes the frame once the mode has been told. */
INLINE bool frame_open(JrFrame *frame, UWord function, Moment moment, bool is_call,
                       const PlainCall *call)
{
    if (UNLIKELY(!tell_enter(frame, function, moment, is_call)))
        return false;
    if (call)
        frame = frame_push(call, function);
    frame->shown = (uint32_t)function;
    return true;
}

/* A frame that is shown goes on in another function. */
INLINE bool frame_jump(JrFrame *frame, UWord function, Moment moment)
{
    if (UNLIKELY(!tell_jump(frame, function, moment)))
        return false;
    frame->shown = (uint32_t)function;
    return true;
}

/* `is_popped`: the frame leaves its stack at once, so nothing in it need be reset. */
INLINE bool frame_close(JrFrame *frame, Moment moment, bool is_popped)
{
    if (LIKELY(frame->shown) && UNLIKELY(!tell_exit(frame, moment)))
        return false;
    if (!is_popped)
        frame->shown = 0;
    return true;
}

#endif
