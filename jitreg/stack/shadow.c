/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What calls, returns, jumps and signals do to the frames of one stack. */
#include "jitreg/stack/shadow.h"

#include "jitreg/stack/shadow_copies.h"
#include "jitreg/stack/shadow_fibres.h"
#include "jitreg/stack/shadow_frames.h"
#include "jitreg/stack/shadow_machine.h"

/* Keeps a logical frame's function from ever being taken for a return address. */
#define LOGICAL_BIT (UINT64_C(1) << 63)

/* A thread's first function has no caller to return to, however it moves the stack pointer. */
#define ROOT_BASE (UINT64_MAX - 1)

static bool push(JrShadow *shadow, JrFlow *flow, const JrFrame *frame, bool is_call)
{
    jr_fibres_extend(shadow, flow->stack, frame->base);
    return jr_frames_push(shadow, flow, frame, is_call);
}

/* If it is, then leaving it is only that function giving back its stack. */
static bool may_be_part_of_its_jumper(const JrShadow *shadow, const JrFrame *frame)
{
    return frame->kind == JR_FRAME_JUMPED &&
           jr_frames_compare(shadow, frame[-1].code, frame->code) == JR_KIN_UNSURE;
}

/* Finds the transfer's stack and pops the frames that lie wholly below its stack pointer. True if
 * the stack pointer leapt. Sets `*returned` if one of those frames was due to return to the target.
 */
static bool settle(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer, bool *returned)
{
    bool leapt = jr_machine_settle(shadow, flow, transfer);
    JrStack *stack = flow->stack;
    if (stack->alternate &&
        (transfer->sp < stack->alternate_low || transfer->sp > stack->alternate_high))
        jr_frames_leave_alternate(shadow, stack);
    *returned = false;
    while (jr_frames_can_pop(stack) && stack->top->base < transfer->sp) {
        leapt = leapt || shadow->link_size || !may_be_part_of_its_jumper(shadow, stack->top);
        *returned = transfer->target && stack->top->return_address == transfer->target;
        jr_frames_pop(shadow, stack);
    }
    return leapt;
}

/* Pops the frames whose base is `sp`, as far as the one that returns to `target`, and says whether
 * there was one. */
static bool pop_level(JrShadow *shadow, JrStack *stack, uint64_t sp, uint64_t target)
{
    while (jr_frames_can_pop(stack) && stack->top->base == sp) {
        bool returned = target && stack->top->return_address == target;
        jr_frames_pop(shadow, stack);
        if (returned)
            return true;
    }
    return false;
}

/* Where a call pushes nothing, a function that has not moved the stack pointer shares it with its
 * caller. Only a leap then shows that the function has gone. */
static void settle_in_place(JrShadow *shadow, JrFlow *flow, uint64_t sp)
{
    bool returned;
    if (settle(shadow, flow, &(JrTransfer){.sp = sp}, &returned) || shadow->link_size)
        pop_level(shadow, flow->stack, sp, 0);
}

/* The function whose instructions run. */
static uint32_t running_code(const JrStack *stack)
{
    return stack->top[stack->top->kind == JR_FRAME_BRIDGE ? -1 : 0].code;
}

static void replace(JrShadow *shadow, JrStack *stack, uint32_t function, bool is_call)
{
    uint32_t old = stack->top->code;
    stack->top->code = function;
    shadow->listener.replaced(shadow->listener.context, stack, old, is_call);
}

/* Control has come to `place` other than by a call or its return. */
static void arrive(JrShadow *shadow, JrFlow *flow, uint64_t sp, JrCodePlace place)
{
    JrStack *stack = flow->stack;
    JrFrame *top = stack->top;
    bool empty = top == stack->frames;
    bool is_call = place.at != JR_AT_INSIDE;
    JrKin kin = jr_frames_compare(shadow, running_code(stack), place.function);
    uint64_t base = sp + shadow->link_size;
    if (!place.function || (kin == JR_KIN_SAME && !(place.restarts && base == top->base)))
        return;
    bool is_tail = base == top->base || (top->base == ROOT_BASE && place.at == JR_AT_ENTRY);
    if (kin == JR_KIN_UNSURE && shadow->nests_unsure && top->kind == JR_FRAME_CALLED)
        kin = JR_KIN_DISTINCT;
    if (place.at == JR_AT_OPAQUE && !empty && (top->code || !is_tail))
        return;
    if (top->kind == JR_FRAME_JUMPED && jr_frames_can_pop(stack) && place.at != JR_AT_ENTRY &&
        jr_frames_compare(shadow, top[-1].code, place.function) == JR_KIN_SAME) {
        jr_frames_pop(shadow, stack);
    } else if (top->kind <= JR_FRAME_JUMPED && !empty && (is_tail || kin == JR_KIN_UNSURE)) {
        replace(shadow, stack, place.function, is_call || !top->code);
    } else if (kin != JR_KIN_UNSURE) {
        if (empty && !stack->is_fibre)
            base = ROOT_BASE;
        else if (base > top->base && jr_frames_can_pop(stack))
            base = top->base;
        push(shadow, flow,
             &(JrFrame){.base = base, .code = place.function, .kind = JR_FRAME_JUMPED}, is_call);
    }
}

void jr_shadow_call(JrShadow *shadow, JrFlow *flow, uint64_t sp, uint64_t return_address,
                    JrCodePlace place)
{
    uint64_t base = sp + shadow->link_size;
    settle_in_place(shadow, flow, base);
    /* With split stacks, a function calls for more stack, and is called back in its middle. */
    const JrFrame *top = flow->stack->top;
    bool goes_on = top->kind == JR_FRAME_BRIDGE && place.at == JR_AT_INSIDE &&
                   jr_frames_compare(shadow, top[-2].code, place.function) == JR_KIN_SAME;
    push(shadow, flow,
         &(JrFrame){.base = base, .return_address = return_address, .code = place.function},
         !goes_on);
}

void jr_shadow_return(JrShadow *shadow, JrFlow *flow, uint64_t sp, uint64_t target,
                      JrCodePlace place)
{
    bool returned;
    bool leapt = settle(shadow, flow, &(JrTransfer){sp, target, place, true}, &returned);
    JrStack *stack = flow->stack;
    if (returned || pop_level(shadow, stack, sp, target))
        return;
    /* A callee may return with more on the stack than it found. */
    if (!leapt && jr_frames_can_pop(stack) && target && stack->top->return_address == target) {
        jr_frames_pop(shadow, stack);
        return;
    }
    jr_copies_check_return(shadow, flow, place);
    arrive(shadow, flow, sp, place);
}

void jr_shadow_jump(JrShadow *shadow, JrFlow *flow, uint64_t sp, uint64_t target, JrCodePlace place)
{
    if (flow->stack->top->kind == JR_FRAME_BRIDGE &&
        jr_frames_compare(shadow, running_code(flow->stack), place.function) == JR_KIN_SAME)
        return;
    bool returned;
    bool leapt = settle(shadow, flow, &(JrTransfer){sp, target, place, false}, &returned);
    JrStack *stack = flow->stack;
    bool level_ends = shadow->link_size || stack->top->return_address == target ||
                      (leapt && place.at != JR_AT_ENTRY);
    if (!returned && !(level_ends && pop_level(shadow, stack, sp, target)))
        arrive(shadow, flow, sp, place);
}

void jr_shadow_signal(JrShadow *shadow, JrFlow *flow, const JrSignal *signal)
{
    if (flow->pivot_from)
        settle_in_place(shadow, flow, signal->interrupted_sp);
    JrStack *stack = flow->stack;
    if (signal->alternate_high && !stack->alternate) {
        stack->alternate = (size_t)(stack->top - stack->frames) + 1;
        stack->left_at = signal->interrupted_sp;
        if (stack->is_fibre && !stack->segment_count)
            stack->low = signal->interrupted_sp;
        stack->alternate_low = signal->alternate_low;
        stack->alternate_high = signal->alternate_high;
    }
    push(shadow, flow,
         &(JrFrame){.base = signal->sp + shadow->link_size,
                    .return_address = signal->return_address,
                    .code = signal->handler},
         true);
}

bool jr_shadow_enter_logical(JrShadow *shadow, JrFlow *flow, uint64_t sp, uint32_t function)
{
    settle_in_place(shadow, flow, sp);
    const JrFrame *top = flow->stack->top;
    return push(shadow, flow,
                &(JrFrame){.base = jr_frames_can_pop(flow->stack) ? top->base : sp + sizeof sp,
                           .return_address = LOGICAL_BIT | function,
                           .code = running_code(flow->stack),
                           .kind = JR_FRAME_LOGICAL},
                true);
}

bool jr_shadow_leave_logical(JrShadow *shadow, JrFlow *flow, uint64_t sp)
{
    settle_in_place(shadow, flow, sp);
    JrStack *stack = flow->stack;
    /* Jump-threaded code may have moved on to other functions since it entered the frame. */
    const JrFrame *logical = stack->top;
    while (logical->kind == JR_FRAME_JUMPED)
        logical--;
    if (logical->kind != JR_FRAME_LOGICAL)
        return false;
    JrFrame running = *stack->top;
    while (stack->top >= logical)
        jr_frames_pop(shadow, stack);
    if (running.kind == JR_FRAME_JUMPED)
        arrive(shadow, flow, running.base - shadow->link_size,
               (JrCodePlace){.function = running.code, .at = JR_AT_INSIDE});
    return true;
}

bool jr_shadow_step_out(JrShadow *shadow, JrFlow *flow, uint64_t sp, JrFrame *aside)
{
    settle_in_place(shadow, flow, sp);
    const JrFrame *top = flow->stack->top;
    if (!jr_frames_can_pop(flow->stack) || top->kind > JR_FRAME_JUMPED || top->base == ROOT_BASE)
        return false;
    *aside = (JrFrame){.base = top->base,
                       .return_address = top->return_address,
                       .code = top->code,
                       .kind = top->kind};
    jr_frames_pop(shadow, flow->stack);
    return true;
}

void jr_shadow_step_in(JrShadow *shadow, JrFlow *flow, const JrFrame *aside)
{
    push(shadow, flow, aside, false);
}
