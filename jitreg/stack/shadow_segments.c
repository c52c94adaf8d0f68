/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls that a function makes with its stack pointer somewhere else. */
#include "jitreg/stack/shadow_segments.h"

#include "jitreg/stack/shadow_evidence.h"
#include "jitreg/stack/shadow_fibres.h"
#include "jitreg/stack/shadow_frames.h"

static JrSegment *innermost(const JrStack *stack)
{
    return &stack->segments[stack->segment_count - 1];
}

/* Whether a load of the stack pointer has only given up frames: the function's own, or those up to
 * another call of it, to which a jump needs no helper. */
static bool unwinds(const JrShadow *shadow, const JrStack *stack, uint64_t sp)
{
    const JrFrame *top = stack->top;
    if (sp < top->base || sp > (stack->segment_count ? innermost(stack)->high : stack->high))
        return false;
    if (sp - top->base <= JR_FIBRE_SLACK)
        return true;
    const JrFrame *holder = jr_frames_holding(stack, top, sp);
    return jr_frames_compare(shadow, holder->code, top->code) != JR_KIN_DISTINCT;
}

static bool begin(JrShadow *shadow, JrFlow *flow, uint64_t sp)
{
    JrStack *stack = flow->stack;
    if (stack->alternate || stack->top == stack->frames ||
        (!flow->has_shifted && unwinds(shadow, stack, sp)) ||
        !JR_RESERVE(shadow->allocator, stack->segments, stack->segment_capacity,
                    stack->segment_count + 1))
        return false;
    if (stack->is_fibre && !stack->segment_count)
        stack->low = flow->pivot_from;
    /* The call may overwrite these frames, and another thread may resume them. */
    if (!stack->segment_count)
        stack->seal = jr_evidence_seal(shadow, stack->top->base, stack->top->return_address);
    if (!jr_frames_push(shadow, flow, &(JrFrame){.kind = JR_FRAME_BRIDGE}, false))
        return false;
    stack->segments[stack->segment_count++] =
        (JrSegment){(size_t)(stack->top - stack->frames), flow->pivot_from, sp, flow->has_shifted};
    return true;
}

/* Gives the fibre that the segment has become, if it had frames. */
static JrStack *leave(JrShadow *shadow, JrFlow *flow)
{
    JrStack *stack = flow->stack;
    JrSegment segment = *innermost(stack);
    bool is_empty = stack->top->kind == JR_FRAME_BRIDGE;
    uint64_t sp = flow->pivot_from ? flow->pivot_from : stack->top->base;
    JrStack *fibre = is_empty ? NULL : jr_fibres_split(shadow, flow, segment.bridge + 1, sp, false);
    jr_frames_pop(shadow, stack);
    stack->alternate = 0;
    stack->segment_count--;
    flow->pivot_from = segment.from;
    flow->has_shifted = segment.is_shift && is_empty;
    return fibre;
}

/* For a call by the function that began the segment. It may have come back by its frame pointer. */
static bool is_back(const JrStack *stack, uint64_t sp)
{
    const JrSegment *segment = innermost(stack);
    return !segment->is_shift && sp + JR_FIBRE_SLACK >= segment->from && sp < stack->top[-1].base &&
           (segment->high > stack->top[-1].base || sp > segment->high + JR_FIBRE_SLACK);
}

static bool is_within(const JrShadow *shadow, const JrFlow *flow, const JrTransfer *transfer)
{
    const JrStack *stack = flow->stack;
    uint64_t sp = transfer->sp;
    uint64_t high = innermost(stack)->high;
    if (stack->top->kind == JR_FRAME_BRIDGE)
        return false;
    if (!flow->pivot_from)
        return sp <= high + JR_FIBRE_SLACK;
    if (sp > high || sp + JR_FIBRE_SLACK < flow->pivot_from)
        return false;
    /* An array in one of its frames may be a fibre's stack. */
    size_t i = jr_fibres_first_reaching(shadow, sp);
    if (i < shadow->fibre_count && jr_transfer_ends(transfer, shadow->fibres[i]->top))
        return false;
    return !jr_transfer_is_to_entry(transfer) || sp <= stack->top->base;
}

bool jr_segments_settle(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer)
{
    JrStack *stack = flow->stack;
    if (stack->segment_count && stack->alternate) {
        jr_frames_leave_alternate(shadow, stack);
        flow->pivot_from = stack->left_at;
    }
    if (!transfer->target && stack->top->kind == JR_FRAME_BRIDGE) {
        if (!is_back(stack, transfer->sp)) {
            innermost(stack)->high = transfer->sp;
            return true;
        }
        leave(shadow, flow);
        flow->pivot_from = 0;
    }
    if (!transfer->target && flow->pivot_from && begin(shadow, flow, transfer->sp))
        return true;
    while (stack->segment_count && !is_within(shadow, flow, transfer))
        leave(shadow, flow);
    return stack->segment_count;
}

void jr_segments_take_over(JrShadow *shadow, JrFlow *flow, JrStack *stack)
{
    JrFlow *other = stack->user == flow ? NULL : stack->user;
    jr_fibres_switch(shadow, flow, stack);
    if (!other)
        return;
    flow->pivot_from = 0;
    JrStack *kept = leave(shadow, flow);
    other->stack = kept ? kept : other->own;
    other->stack->user = other;
    other->stack->is_remnant = false;
    /* With no frames to keep, its next transfer shows where it is. */
    if (!kept && !other->pivot_from)
        other->pivot_from = 1;
    jr_frames_refresh(other);
    while (stack->segment_count)
        leave(shadow, flow);
}
