/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which machine stack a stack pointer belongs to, and the life of each stack's shadow. */
#include "jitreg/stack/machine.h"

enum {
    SLACK = 256,        /* how far from where it was left a fibre may resume or start again */
    START_SLACK = 32,   /* how far below its outermost frame's base a fibre's first function runs */
    CANDIDATES = 4,     /* fibres looked at for one address; they overlap when nested or stale */
    UNWIND_MAX = 65536, /* how far above all its known frames a fibre may return */
};

static JrStack *new_stack(JrShadow *shadow, uint64_t low, uint64_t high)
{
    JrStack *stack = jr_alloc(shadow->allocator, 1, sizeof *stack);
    if (!stack || !JR_RESERVE(shadow->allocator, stack->frames, stack->capacity, 8)) {
        jr_free(shadow->allocator, stack);
        return NULL;
    }
    stack->top = stack->frames;
    stack->top->base = UINT64_MAX;
    stack->low = low;
    stack->high = high;
    return stack;
}

static void free_stack(JrShadow *shadow, JrStack *stack)
{
    shadow->listener.dropping(shadow->listener.context, stack);
    jr_free(shadow->allocator, stack->frames);
    jr_free(shadow->allocator, stack);
}

static size_t first_reaching(const JrShadow *shadow, size_t count, uint64_t address)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (shadow->fibres[middle]->high < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* These shift pointers themselves, as Valgrind's memmove goes byte by byte. */
static void list_fibre(JrShadow *shadow, JrStack *fibre)
{
    size_t i = shadow->fibre_count++;
    for (size_t place = first_reaching(shadow, i, fibre->high); i > place; i--)
        shadow->fibres[i] = shadow->fibres[i - 1];
    shadow->fibres[i] = fibre;
}

static size_t index_of(const JrShadow *shadow, const JrStack *fibre)
{
    size_t i = first_reaching(shadow, shadow->fibre_count, fibre->high);
    while (shadow->fibres[i] != fibre)
        i++;
    return i;
}

static void unlist_fibre(JrShadow *shadow, const JrStack *fibre)
{
    size_t i = index_of(shadow, fibre);
    for (size_t count = --shadow->fibre_count; i < count; i++)
        shadow->fibres[i] = shadow->fibres[i + 1];
}

void jr_machine_extend(JrShadow *shadow, JrStack *stack, uint64_t base)
{
    if (!stack->is_fibre || stack->alternate || base <= stack->high)
        return;
    size_t i = index_of(shadow, stack);
    for (; i + 1 < shadow->fibre_count && shadow->fibres[i + 1]->high < base; i++)
        shadow->fibres[i] = shadow->fibres[i + 1];
    shadow->fibres[i] = stack;
    stack->high = base;
}

/* Nothing announces the end of a fibre, so a program that keeps making them would fill memory. */
static void drop_oldest_fibres(JrShadow *shadow)
{
    shadow->had_too_many_fibres = true;
    uint64_t cutoff = 0;
    for (uint64_t step = UINT64_C(1) << 62; step; step >>= 1) {
        size_t older = 0;
        for (size_t i = 0; step <= shadow->switches && i < shadow->fibre_count; i++)
            older += shadow->fibres[i]->last_run < cutoff + step;
        if (step <= shadow->switches && older <= shadow->fibre_count / 2)
            cutoff += step;
    }
    size_t kept = 0;
    for (size_t i = 0; i < shadow->fibre_count; i++) {
        JrStack *fibre = shadow->fibres[i];
        if (fibre->user || fibre->last_run >= cutoff)
            shadow->fibres[kept++] = fibre;
        else
            free_stack(shadow, fibre);
    }
    shadow->fibre_count = kept;
}

/* Falls back on the thread's present stack when memory runs out. */
static JrStack *new_fibre(JrShadow *shadow, const JrFlow *flow, uint64_t sp)
{
    /* One that began at much the same address has ended, and its memory is in use again. */
    size_t i = first_reaching(shadow, shadow->fibre_count, sp > SLACK ? sp - SLACK : 0);
    if (i < shadow->fibre_count) {
        JrStack *old = shadow->fibres[i];
        if (!old->user && old->high <= sp + SLACK) {
            unlist_fibre(shadow, old);
            free_stack(shadow, old);
        }
    }
    if (shadow->fibre_count >= JR_SHADOW_FIBRES_MAX)
        drop_oldest_fibres(shadow);
    if (!jr_grow(shadow->allocator, &shadow->fibres, &shadow->fibre_capacity,
                 shadow->fibre_count + 1, sizeof(JrStack *)))
        return flow->stack;
    JrStack *fibre = new_stack(shadow, sp, sp);
    if (!fibre)
        return flow->stack;
    fibre->is_fibre = true;
    list_fibre(shadow, fibre);
    return fibre;
}

/* The known stack that holds `sp`. One that waits for a return to exactly there comes first. */
static JrStack *find_stack(const JrShadow *shadow, const JrFlow *flow, uint64_t sp)
{
    JrStack *found = NULL;
    size_t first = first_reaching(shadow, shadow->fibre_count, sp);
    for (size_t i = first; i < shadow->fibre_count && i < first + CANDIDATES; i++) {
        JrStack *fibre = shadow->fibres[i];
        if ((fibre->user && fibre->user != flow) || sp + SLACK < fibre->low)
            continue;
        if (fibre->top->base == sp)
            return fibre;
        if (!found)
            found = fibre;
    }
    JrStack *own = flow->own;
    bool in_own = sp >= own->low && sp <= own->high;
    return in_own && (!found || own->top->base == sp) ? own : found;
}

/* Whether a leap to a function's entry begins a fibre in memory that lies within `stack`: an array
 * in one of its frames, or the place of a fibre that has ended. */
static bool starts_fibre(const JrShadow *shadow, const JrStack *stack, const JrTransfer *transfer)
{
    const JrFrame *frame = stack->top;
    if (!transfer->to_entry)
        return false;
    /* A fibre that has ended keeps the frame of the call that left it, right at its start. */
    if (transfer->sp < frame->base)
        return stack->is_fibre && !stack->user && stack->high - transfer->sp <= START_SLACK;
    for (; frame->base <= transfer->sp && frame > stack->frames; frame--) {
        if (frame->return_address == transfer->target)
            return false;
    }
    /* A tail call at the end of an unwinding lands on a frame's entry. */
    return stack->is_fibre || frame->base - shadow->link_size != transfer->sp;
}

static JrStack *choose_stack(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer)
{
    JrStack *current = flow->stack;
    uint64_t sp = transfer->sp;
    if (current->is_fibre && !current->alternate)
        current->low = flow->pivot_from ? flow->pivot_from : current->top->base;
    JrStack *found = find_stack(shadow, flow, sp);
    if (found && !(flow->pivot_from && starts_fibre(shadow, found, transfer)))
        return found;
    bool just_above = sp > current->high && sp - current->high <= UNWIND_MAX;
    if (!found && !flow->pivot_from && current->is_fibre && just_above)
        return current;
    return new_fibre(shadow, flow, sp);
}

bool jr_machine_settle(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer)
{
    JrStack *stack = flow->stack;
    bool pivoted = flow->pivot_from;
    bool on_alternate = stack->alternate && transfer->sp >= stack->alternate_low &&
                        transfer->sp <= stack->alternate_high;
    if (!on_alternate && (pivoted || stack->alternate || transfer->sp > stack->high))
        stack = choose_stack(shadow, flow, transfer);
    flow->pivot_from = 0;
    bool switched = stack != flow->stack;
    if (switched) {
        flow->stack->user = NULL;
        flow->stack->last_run = ++shadow->switches;
        flow->stack = stack;
        stack->user = flow;
    }
    jr_machine_refresh(flow);
    if (switched)
        shadow->listener.switched(shadow->listener.context, flow);
    return pivoted || switched;
}

void jr_shadow_pivot(JrFlow *flow, uint64_t old_sp, uint64_t new_sp)
{
    const JrStack *stack = flow->stack;
    uint64_t floor = stack->is_fibre || stack->alternate ? old_sp : stack->low;
    bool within_top = stack->top > stack->frames && new_sp >= floor && new_sp < stack->top->base &&
                      (stack->alternate || new_sp <= stack->high);
    if (flow->pivot_from || within_top)
        return;
    flow->pivot_from = old_sp ? old_sp : 1;
    jr_machine_refresh(flow);
}

bool jr_shadow_start(JrShadow *shadow, JrFlow *flow, uint64_t low, uint64_t high)
{
    JrStack *own = new_stack(shadow, low, high);
    *flow = (JrFlow){.stack = own, .own = own};
    if (!own)
        return false;
    own->user = flow;
    jr_machine_refresh(flow);
    return true;
}

void jr_shadow_end(JrShadow *shadow, JrFlow *flow)
{
    flow->stack->user = NULL;
    if (flow->stack->is_fibre) {
        unlist_fibre(shadow, flow->stack);
        free_stack(shadow, flow->stack);
    }
    free_stack(shadow, flow->own);
    *flow = (JrFlow){0};
}

void jr_shadow_free(JrShadow *shadow)
{
    while (shadow->fibre_count)
        free_stack(shadow, shadow->fibres[--shadow->fibre_count]);
    jr_free(shadow->allocator, shadow->fibres);
    shadow->fibres = NULL;
    shadow->fibre_capacity = 0;
}
