/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Recognises a stack by its contents. */
#include "jitreg/stack/shadow_copies.h"

#include "jitreg/stack/shadow_evidence.h"
#include "jitreg/stack/shadow_fibres.h"
#include "jitreg/stack/shadow_frames.h"
#include "jitreg/stack/shadow_shelf.h"

enum {
    SWITCH_FRAMES = 4, /* so many may belong to the switch itself, and be alike in all coroutines */
    SWITCH_BYTES = 2048, /* and they take no more room than this */
};

/* How well a stack fits what the guest's memory holds. */
typedef struct {
    JrStack *stack;
    const JrFrame *inner; /* the innermost frame that is there */
    uint64_t reach;       /* up to where the rest are; UINT64_MAX if all are */
} Fit;

/* Visits the listed fibres, and then the shelved ones from the newest. */
typedef struct {
    size_t index;
    JrStack *shelved;
} Walk;

static JrStack *next_fibre(const JrShadow *shadow, Walk *walk)
{
    if (walk->index < shadow->fibre_count)
        return shadow->fibres[walk->index++];
    JrStack *fibre = walk->shelved;
    walk->shelved = fibre ? fibre->shelved.older : NULL;
    return fibre;
}

/* For a stack that waits for the transfer. Its top frame has returned, so its word may be gone. */
static Fit fit_waiting(const JrShadow *shadow, JrStack *stack)
{
    const JrFrame *top = jr_frames_resting(stack);
    return (Fit){stack, top, jr_evidence_first_absent(shadow, stack, top - 1, 0)->base};
}

static void keep_better(Fit *best, Fit fit)
{
    if (fit.stack && (!best->stack || fit.reach > best->reach ||
                      (fit.reach == best->reach && fit.inner->base < best->inner->base)))
        *best = fit;
}

static Fit fit_sealed(const JrShadow *shadow, const JrTransfer *transfer, uint64_t seal, Fit best)
{
    for (JrStack *twin = jr_shelf_find(&shadow->shelf, seal); twin && best.reach != UINT64_MAX;
         twin = twin->shelved.older_twin) {
        if (jr_transfer_ends(transfer, twin->top))
            keep_better(&best, fit_waiting(shadow, twin));
    }
    return best;
}

JrStack *jr_copies_find_sealed(JrShadow *shadow, const JrTransfer *transfer, JrStack *rival)
{
    if (!shadow->shelf.count || !transfer->target)
        return rival;
    uint64_t seal = jr_evidence_seal(shadow, transfer->sp, transfer->target);
    if (!jr_shelf_find(&shadow->shelf, seal))
        return rival;
    Fit fit = rival ? fit_waiting(shadow, rival) : (Fit){0};
    /* Its frames may be just like those of the one that was copied in. */
    if (rival && rival->seal != seal && shadow->saw_sharing)
        fit.reach--;
    fit = fit_sealed(shadow, transfer, seal, fit);
    if (fit.stack != rival && fit.reach != UINT64_MAX)
        return rival;
    shadow->saw_sharing |= fit.stack != rival;
    return fit.stack;
}

static bool can_resume(const JrFlow *flow, const JrStack *fibre, uint64_t target)
{
    return fibre->is_fibre && (!fibre->user || fibre->user == flow || fibre->segment_count) &&
           jr_frames_resting(fibre)->return_address == target;
}

static bool lies_at(const JrShadow *shadow, const JrStack *fibre, uint64_t sp)
{
    const JrFrame *top = jr_frames_resting(fibre);
    return jr_evidence_first_absent(shadow, fibre, top - 1, sp - top->base) == fibre->frames;
}

/* Of several with the same frames, any gives the right callers, but not the right beginnings. */
static JrStack *find_suspended(JrShadow *shadow, const JrFlow *flow, const JrTransfer *transfer)
{
    /* It may be one that was dropped, and each of those would cost a search of all the others. */
    if (shadow->had_too_many_fibres)
        return NULL;
    JrStack *found = NULL;
    bool has_twin = false;
    Walk walk = {0, shadow->shelf.newest};
    for (JrStack *fibre; (fibre = next_fibre(shadow, &walk));) {
        if (!can_resume(flow, fibre, transfer->target))
            continue;
        bool has_stayed = jr_frames_resting(fibre)->base == transfer->sp && !fibre->shares;
        if ((has_twin && !has_stayed) || !lies_at(shadow, fibre, transfer->sp))
            continue;
        if (has_stayed)
            return fibre;
        has_twin = found;
        fibre->is_doubtful |= has_twin;
        found = found ? found : fibre;
    }
    if (found && !found->user && (has_twin || found->is_doubtful))
        jr_fibres_disown(shadow, found);
    return found;
}

JrStack *jr_copies_find_moved(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer)
{
    if (!transfer->target || jr_transfer_is_to_entry(transfer))
        return NULL;
    JrStack *fibre = flow->stack;
    /* A thread that was last on one fibre may resume another, which has moved meanwhile. */
    if (!can_resume(flow, fibre, transfer->target) || !lies_at(shadow, fibre, transfer->sp))
        fibre = find_suspended(shadow, flow, transfer);
    uint64_t shift = fibre ? transfer->sp - jr_frames_resting(fibre)->base : 0;
    if (shift)
        jr_fibres_move(shadow, fibre, shift);
    return fibre;
}

static void push_unknown(JrShadow *shadow, JrFlow *flow, uint64_t base)
{
    uint32_t unknown = shadow->listener.unknown(shadow->listener.context);
    jr_frames_push(shadow, flow, &(JrFrame){.base = base, .code = unknown, .kind = JR_FRAME_JUMPED},
                   false);
}

void jr_copies_give_up(JrShadow *shadow, JrFlow *flow, uint64_t sp, bool shares)
{
    JrStack *fibre = jr_fibres_add(shadow, sp, shares);
    if (!fibre)
        return;
    jr_fibres_switch(shadow, flow, fibre);
    push_unknown(shadow, flow, JR_SHADOW_ENDLESS);
}

void jr_copies_check_return(JrShadow *shadow, JrFlow *flow, JrCodePlace place)
{
    const JrShadowListener *listener = &shadow->listener;
    JrStack *stack = flow->stack;
    const JrFrame *top = stack->top;
    if (!stack->is_fibre || stack->segment_count || stack->alternate || place.at != JR_AT_INSIDE ||
        jr_frames_compare(shadow, top->code, place.function) != JR_KIN_DISTINCT ||
        !listener->is_compiled(listener->context, top->code) ||
        !listener->is_compiled(listener->context, place.function))
        return;
    /* A function that was entered by a jump may return to the one that jumped. */
    if (top->kind == JR_FRAME_JUMPED &&
        jr_frames_compare(shadow, top[-1].code, place.function) == JR_KIN_SAME)
        return;
    for (; stack->top > stack->frames; stack->top--)
        listener->parting(listener->context, stack);
    push_unknown(shadow, flow, JR_SHADOW_ENDLESS);
}

/* A coroutine begins as a plain call, on top of its parent's frames. This finds the parent's part:
 * the first run of frames above `sp` that is too long to be left over by chance. */
static Fit fit_parent(const JrShadow *shadow, JrStack *stack, uint64_t sp)
{
    if (stack->segment_count || stack->alternate || sp > stack->high || sp < stack->low)
        return (Fit){0};
    for (const JrFrame *inner = jr_frames_holding(stack, stack->top, sp);
         inner > stack->frames && inner->base - sp <= SWITCH_BYTES;) {
        const JrFrame *absent = jr_evidence_first_absent(shadow, stack, inner, 0);
        if (inner - absent > 1 || absent == stack->frames)
            return inner->kind == JR_FRAME_CALLED ? (Fit){stack, inner, absent->base} : (Fit){0};
        inner = absent - 1;
    }
    return (Fit){0};
}

static void consider_waiting(const JrShadow *shadow, const JrTransfer *transfer, JrStack *stack,
                             Fit *best)
{
    if (best->reach != UINT64_MAX && !stack->segment_count &&
        jr_transfer_ends(transfer, stack->top))
        keep_better(best, fit_waiting(shadow, stack));
}

/* A coroutine's outer frames may be its parent's, which are not copied in with it. */
static bool is_convincing(Fit fit)
{
    return fit.stack &&
           (fit.reach == UINT64_MAX || (fit.inner - fit.stack->frames > SWITCH_FRAMES &&
                                        fit.inner[-SWITCH_FRAMES].base < fit.reach));
}

static Fit fit_shifted(const JrShadow *shadow, const JrFlow *flow, const JrTransfer *transfer)
{
    JrStack *const at_hand[] = {flow->stack, flow->own};
    uint64_t seal = jr_evidence_seal(shadow, transfer->sp, transfer->target);
    Fit best = {0};
    for (size_t i = 0; i < JR_COUNT(at_hand); i++) {
        if (at_hand[i]->seal == seal)
            consider_waiting(shadow, transfer, at_hand[i], &best);
    }
    best = fit_sealed(shadow, transfer, seal, best);
    if (is_convincing(best))
        return best;
    for (size_t i = 0; i < JR_COUNT(at_hand); i++)
        consider_waiting(shadow, transfer, at_hand[i], &best);
    Walk walk = {0, shadow->shelf.newest};
    for (JrStack *fibre; best.reach != UINT64_MAX && (fibre = next_fibre(shadow, &walk));) {
        if (!fibre->user)
            consider_waiting(shadow, transfer, fibre, &best);
    }
    if (is_convincing(best))
        return best;
    for (size_t i = 0; i < JR_COUNT(at_hand); i++)
        keep_better(&best, fit_parent(shadow, at_hand[i], transfer->sp));
    /* The usual case is a first switch straight back to the parent. */
    if (best.stack == flow->stack && best.reach == UINT64_MAX)
        return best;
    walk = (Walk){0, shadow->shelf.newest};
    for (JrStack *fibre; (fibre = next_fibre(shadow, &walk));) {
        if (!fibre->user)
            keep_better(&best, fit_parent(shadow, fibre, transfer->sp));
    }
    return best;
}

bool jr_copies_follow_shift(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer)
{
    JrStack *stack = flow->stack;
    const JrFrame *caller = jr_frames_holding(stack, stack->top, transfer->sp);
    bool is_plain =
        jr_transfer_ends(transfer, stack->top) ||
        jr_frames_compare(shadow, caller->code, transfer->place.function) != JR_KIN_DISTINCT;
    if (is_plain && !shadow->saw_sharing)
        return false;
    Fit fit = fit_shifted(shadow, flow, transfer);
    if (!fit.stack && is_plain)
        return false;
    shadow->saw_sharing = true;
    if (!fit.stack) {
        jr_copies_give_up(shadow, flow, transfer->sp, true);
        return true;
    }
    stack = fit.stack;
    jr_fibres_switch(shadow, flow, stack);
    if (fit.inner->base == transfer->sp)
        return true;
    if (fit.inner < stack->top)
        jr_fibres_split(shadow, flow, (size_t)(fit.inner - stack->frames) + 1, stack->left_at,
                        true);
    /* The frames through which the parent switched have returned once already, in the child. */
    if (jr_frames_compare(shadow, stack->top->code, transfer->place.function) != JR_KIN_SAME)
        push_unknown(shadow, flow, stack->top->base - 1);
    return true;
}
