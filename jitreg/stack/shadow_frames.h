/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Within the shadow stack: pushing and popping the frames of the stack that a thread is on. */
#ifndef JITREG_STACK_SHADOW_FRAMES_H
#define JITREG_STACK_SHADOW_FRAMES_H

#include "jitreg/stack/shadow.h"

/* Opens or closes the quick way for calls, as the thread's state now allows. */
static inline void jr_frames_refresh(JrFlow *flow)
{
    JrStack *stack = flow->stack;
    stack->quick_end = stack->frames + (flow->pivot_from ? 0 : stack->capacity - 1);
}

/* False when memory or the depth runs out. */
static inline bool jr_frames_push(JrShadow *shadow, JrFlow *flow, const JrFrame *frame,
                                  bool is_call)
{
    JrStack *stack = flow->stack;
    size_t depth = (size_t)(stack->top - stack->frames);
    shadow->was_too_deep |= depth >= JR_SHADOW_DEPTH_MAX;
    if (depth >= JR_SHADOW_DEPTH_MAX ||
        !JR_RESERVE(shadow->allocator, stack->frames, stack->capacity, depth + 2))
        return false;
    if (stack->capacity > JR_SHADOW_DEPTH_MAX + 1)
        stack->capacity = JR_SHADOW_DEPTH_MAX + 1;
    stack->top = stack->frames + depth + 1;
    *stack->top = *frame;
    jr_frames_refresh(flow);
    shadow->listener.entered(shadow->listener.context, stack, is_call);
    return true;
}

static inline void jr_frames_pop(JrShadow *shadow, JrStack *stack)
{
    shadow->listener.leaving(shadow->listener.context, stack);
    stack->top--;
}

/* Frames beneath those of a signal stack or a segment lie elsewhere, so their bases say nothing. */
static inline bool jr_frames_can_pop(const JrStack *stack)
{
    size_t depth = (size_t)(stack->top - stack->frames);
    return depth && depth >= stack->alternate && stack->top->kind != JR_FRAME_BRIDGE;
}

static inline void jr_frames_leave_alternate(JrShadow *shadow, JrStack *stack)
{
    while (jr_frames_can_pop(stack))
        jr_frames_pop(shadow, stack);
    stack->alternate = 0;
}

/* The innermost frame on the stack's own memory, beneath any segments. */
static inline JrFrame *jr_frames_resting(const JrStack *stack)
{
    return stack->segment_count ? stack->frames + stack->segments[0].bridge - 1 : stack->top;
}

/* The frame that holds `sp`, going outward from `frame`. It may be the sentinel or a bridge. */
static inline const JrFrame *jr_frames_holding(const JrStack *stack, const JrFrame *frame,
                                               uint64_t sp)
{
    while (frame > stack->frames && frame->kind != JR_FRAME_BRIDGE && frame->base <= sp)
        frame--;
    return frame;
}

static inline JrKin jr_frames_compare(const JrShadow *shadow, uint32_t a, uint32_t b)
{
    if (a == b)
        return JR_KIN_SAME;
    return a && b ? shadow->listener.compare(shadow->listener.context, a, b) : JR_KIN_DISTINCT;
}

#endif
