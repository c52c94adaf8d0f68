/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which machine stack a stack pointer belongs to. */
#include "jitreg/stack/shadow_machine.h"

#include "jitreg/stack/shadow_copies.h"
#include "jitreg/stack/shadow_evidence.h"
#include "jitreg/stack/shadow_fibres.h"
#include "jitreg/stack/shadow_frames.h"
#include "jitreg/stack/shadow_segments.h"

enum {
    START_SLACK = 32,   /* how far below its outermost frame's base a fibre's first function runs */
    START_GAP = 4096,   /* how far below all that a thread has on its own stack a fibre may start */
    CANDIDATES = 8,     /* fibres looked at for one address; they overlap when nested or stale */
    UNWIND_MAX = 65536, /* how far above all its known frames a fibre may return */
};

/* The stack, with memory of its own, whose innermost frame the transfer returns from. */
static JrStack *find_waiting(const JrShadow *shadow, const JrFlow *flow, const JrTransfer *transfer)
{
    if (jr_transfer_ends(transfer, flow->own->top))
        return flow->own;
    JrStack *found = NULL;
    size_t first = jr_fibres_first_reaching(shadow, transfer->sp);
    for (size_t i = first; i < shadow->fibre_count && i < first + CANDIDATES; i++) {
        JrStack *fibre = shadow->fibres[i];
        if ((!fibre->user || fibre->segment_count) &&
            jr_transfer_ends(transfer, jr_frames_resting(fibre)) &&
            (!found || fibre->last_run > found->last_run))
            found = fibre;
    }
    return found;
}

/* The known stack that holds `sp`. One whose innermost frame has just that base comes first. */
static JrStack *find_holding(const JrShadow *shadow, const JrFlow *flow, uint64_t sp)
{
    JrStack *own = flow->own;
    JrStack *found = flow->stack;
    if (found->shares && sp + JR_FIBRE_SLACK >= found->low && sp <= found->high)
        return found;
    found = NULL;
    bool in_own = sp >= own->low && sp <= own->high;
    size_t first = jr_fibres_first_reaching(shadow, sp);
    for (size_t i = first; i < shadow->fibre_count && i < first + CANDIDATES; i++) {
        JrStack *fibre = shadow->fibres[i];
        if ((fibre->user && fibre->user != flow) || sp + JR_FIBRE_SLACK < fibre->low)
            continue;
        /* What a longjmp left behind in an array says nothing once that memory has other uses. */
        if (in_own && fibre->is_remnant &&
            jr_evidence_first_absent(shadow, fibre, jr_frames_holding(fibre, fibre->top, sp), 0) !=
                fibre->frames)
            continue;
        if (fibre->top->base == sp)
            return fibre;
        if (!found)
            found = fibre;
    }
    return in_own && (!found || own->top->base == sp) ? own : found;
}

/* Whether a leap to a function's entry begins a fibre in memory that lies within `stack`: an array
 * in one of its frames, the place of a fibre that has ended, or a heap that a thread's bounds take
 * in. */
static bool starts_fibre(const JrShadow *shadow, const JrStack *stack, const JrTransfer *transfer)
{
    const JrFrame *frame = stack->top;
    if (!jr_transfer_is_to_entry(transfer))
        return false;
    if (transfer->sp < frame->base && !stack->is_fibre)
        return transfer->sp + START_GAP < stack->left_at;
    /* A fibre that has ended keeps the frame of the call that left it, right at its start. */
    if (transfer->sp < frame->base)
        return !stack->user && stack->high - transfer->sp <= START_SLACK;
    for (; frame->base <= transfer->sp && frame > stack->frames; frame--) {
        if (frame->return_address == transfer->target)
            return false;
    }
    /* A tail call at the end of an unwinding lands on a frame's entry. */
    return stack->is_fibre || frame->base - shadow->link_size != transfer->sp;
}

/* Whether a waiting fibre's memory still holds its frames, or at least what it was left with. */
static bool is_intact(const JrShadow *shadow, const JrStack *stack, const JrTransfer *transfer)
{
    return !stack->is_fibre ||
           stack->seal == jr_evidence_seal(shadow, transfer->sp, transfer->target) ||
           jr_evidence_first_absent(shadow, stack, jr_frames_resting(stack) - 1, 0) ==
               stack->frames;
}

/* The stack that the transfer resumes just as it was left, wherever that now lies. */
static JrStack *find_resumed(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer)
{
    JrStack *waiting = find_waiting(shadow, flow, transfer);
    JrStack *found =
        waiting == flow->own ? waiting : jr_copies_find_sealed(shadow, transfer, waiting);
    if (found && (found != waiting || is_intact(shadow, found, transfer)))
        return found;
    const JrStack *current = flow->stack;
    bool is_local = transfer->sp + JR_FIBRE_SLACK >= current->left_at &&
                    transfer->sp <= current->high + shadow->link_size;
    if (!flow->pivot_from || (is_local && !waiting))
        return NULL;
    /* A longjmp lands in a frame of the target's function, and needs no search. */
    const JrStack *holder = waiting ? NULL : find_holding(shadow, flow, transfer->sp);
    const JrFrame *frame = holder ? jr_frames_holding(holder, holder->top, transfer->sp) : NULL;
    if (frame && frame->code == transfer->place.function &&
        !jr_evidence_is_overwritten(shadow, holder, frame) &&
        current->top->return_address != transfer->target)
        return NULL;
    return jr_copies_find_moved(shadow, flow, transfer);
}

static void mark_leaving(const JrShadow *shadow, JrFlow *flow, bool is_sealed)
{
    JrStack *stack = flow->stack;
    if (stack->alternate)
        return;
    stack->left_at = flow->pivot_from ? flow->pivot_from : stack->top->base;
    if (stack->is_fibre)
        stack->low = stack->left_at;
    if (stack->is_fibre && !is_sealed)
        stack->seal = jr_evidence_seal(shadow, stack->top->base, stack->top->return_address);
}

static void choose_stack(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer)
{
    JrStack *current = flow->stack;
    uint64_t sp = transfer->sp;
    if (flow->has_shifted && transfer->is_return && jr_copies_follow_shift(shadow, flow, transfer))
        return;
    if (jr_transfer_ends(transfer, current->top))
        return;
    JrStack *found = find_resumed(shadow, flow, transfer);
    if (found) {
        jr_segments_take_over(shadow, flow, found);
        return;
    }
    if (!flow->pivot_from && !current->alternate && sp <= current->high)
        return;
    found = find_holding(shadow, flow, sp);
    bool just_above = sp > current->high && sp - current->high <= UNWIND_MAX;
    if (!found && !flow->pivot_from && current->is_fibre && just_above)
        return;
    if (!found || (flow->pivot_from && starts_fibre(shadow, found, transfer))) {
        found = jr_fibres_add(shadow, sp, false);
    } else if (found != current && found->is_fibre && !found->alternate &&
               jr_evidence_is_overwritten(shadow, found,
                                          jr_frames_holding(found, found->top, sp))) {
        jr_copies_give_up(shadow, flow, sp, false);
        return;
    }
    /* When memory runs out, the thread stays where it is. */
    if (found)
        jr_fibres_switch(shadow, flow, found);
}

/* A function that has come back to its caller's stack by its frame pointer shows no load. */
static bool may_have_left(const JrStack *stack, const JrTransfer *transfer)
{
    return transfer->sp > stack->high || (stack->is_fibre && transfer->is_return &&
                                          stack->top->return_address != transfer->target);
}

bool jr_machine_settle(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer)
{
    JrStack *stack = flow->stack;
    bool leapt = flow->pivot_from;
    bool on_alternate = stack->alternate && transfer->sp >= stack->alternate_low &&
                        transfer->sp <= stack->alternate_high;
    bool had_segments = stack->segment_count;
    if (!on_alternate && !((leapt || had_segments) && jr_segments_settle(shadow, flow, transfer)) &&
        (flow->pivot_from || stack->alternate || may_have_left(stack, transfer))) {
        mark_leaving(shadow, flow, had_segments);
        choose_stack(shadow, flow, transfer);
        flow->stack->is_remnant = false;
    }
    leapt |= flow->pivot_from || flow->stack != stack;
    flow->pivot_from = 0;
    flow->has_shifted = false;
    jr_frames_refresh(flow);
    return leapt;
}

void jr_shadow_pivot(JrFlow *flow, uint64_t old_sp, uint64_t new_sp)
{
    const JrStack *stack = flow->stack;
    bool is_elsewhere = stack->alternate || stack->segment_count;
    uint64_t slack = stack->is_fibre || is_elsewhere ? 0 : JR_FIBRE_SLACK;
    bool within_top = stack->top > stack->frames && new_sp + slack >= old_sp &&
                      new_sp < stack->top->base && (is_elsewhere || new_sp <= stack->high);
    if (flow->pivot_from || within_top)
        return;
    flow->pivot_from = old_sp ? old_sp : 1;
    jr_frames_refresh(flow);
}

void jr_shadow_shift(JrFlow *flow, uint64_t old_sp)
{
    if (flow->pivot_from)
        return;
    flow->pivot_from = old_sp ? old_sp : 1;
    flow->has_shifted = true;
    jr_frames_refresh(flow);
}
