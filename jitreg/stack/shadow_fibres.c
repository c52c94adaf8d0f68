/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The life of each stack's shadow, and the list of fibres by address. */
#include "jitreg/stack/shadow_fibres.h"

#include "jitreg/stack/shadow_evidence.h"
#include "jitreg/stack/shadow_frames.h"
#include "jitreg/stack/shadow_shelf.h"

enum {
    /* Fibres that seem to have ended are kept in case they were only copied out. */
    ENDED_FIBRES_MAX = 4096,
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
    jr_free(shadow->allocator, stack->segments);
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

size_t jr_fibres_first_reaching(const JrShadow *shadow, uint64_t address)
{
    return first_reaching(shadow, shadow->fibre_count, address);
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

void jr_fibres_extend(JrShadow *shadow, JrStack *stack, uint64_t base)
{
    if (!stack->is_fibre || stack->alternate || stack->segment_count || base <= stack->high)
        return;
    if (stack->shares) {
        stack->high = base;
        return;
    }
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

static void drop_oldest_shelved(JrShadow *shadow)
{
    JrStack *oldest = shadow->shelf.oldest;
    jr_shelf_take(&shadow->shelf, shadow->allocator, oldest);
    free_stack(shadow, oldest);
}

static void shelve(JrShadow *shadow, JrStack *fibre)
{
    if (shadow->shelf.count >= (shadow->saw_sharing ? JR_SHADOW_FIBRES_MAX : ENDED_FIBRES_MAX)) {
        shadow->had_too_many_fibres |= shadow->saw_sharing;
        drop_oldest_shelved(shadow);
    }
    fibre->shares = true;
    jr_shelf_put(&shadow->shelf, shadow->allocator, fibre);
}

void jr_fibres_disown(JrShadow *shadow, JrStack *fibre)
{
    shadow->listener.dropping(shadow->listener.context, fibre);
    fibre->data = NULL;
    fibre->is_doubtful = false;
    shadow->listener.renewed(shadow->listener.context, fibre);
}

/* One that began at much the same address has ended or was copied out. */
static void make_way(JrShadow *shadow, uint64_t sp)
{
    size_t i = jr_fibres_first_reaching(shadow, sp > JR_FIBRE_SLACK ? sp - JR_FIBRE_SLACK : 0);
    JrStack *old = i < shadow->fibre_count ? shadow->fibres[i] : NULL;
    if (!old || old->user || old->high > sp + JR_FIBRE_SLACK)
        return;
    unlist_fibre(shadow, old);
    if (!old->top->return_address) {
        free_stack(shadow, old);
        return;
    }
    if (!shadow->saw_sharing)
        jr_fibres_disown(shadow, old);
    shelve(shadow, old);
}

static bool reserve_place(JrShadow *shadow)
{
    return jr_grow(shadow->allocator, &shadow->fibres, &shadow->fibre_capacity,
                   shadow->fibre_count + 1, sizeof(JrStack *));
}

JrStack *jr_fibres_add(JrShadow *shadow, uint64_t sp, bool shares)
{
    if (!shares) {
        make_way(shadow, sp);
        if (shadow->fibre_count >= JR_SHADOW_FIBRES_MAX)
            drop_oldest_fibres(shadow);
        if (!reserve_place(shadow))
            return NULL;
    }
    JrStack *fibre = new_stack(shadow, sp, sp);
    if (!fibre)
        return NULL;
    fibre->is_fibre = true;
    fibre->shares = shares;
    if (!shares)
        list_fibre(shadow, fibre);
    return fibre;
}

void jr_fibres_switch(JrShadow *shadow, JrFlow *flow, JrStack *stack)
{
    JrStack *left = flow->stack;
    if (stack == left)
        return;
    if (stack->shelved.is_on)
        jr_shelf_take(&shadow->shelf, shadow->allocator, stack);
    left->user = NULL;
    left->last_run = ++shadow->switches;
    flow->stack = stack;
    stack->user = flow;
    jr_frames_refresh(flow);
    shadow->listener.switched(shadow->listener.context, flow);
    if (left->shares)
        shelve(shadow, left);
}

static bool copy_frames(JrShadow *shadow, JrStack *to, const JrStack *from, size_t first)
{
    size_t count = (size_t)(from->top - from->frames) + 1 - first;
    if (!JR_RESERVE(shadow->allocator, to->frames, to->capacity, count + 2))
        return false;
    for (size_t i = 0; i < count; i++)
        to->frames[i + 1] = from->frames[first + i];
    to->top = to->frames + count;
    to->alternate = from->alternate >= first ? from->alternate - first + 1 : 0;
    to->alternate_low = from->alternate_low;
    to->alternate_high = from->alternate_high;
    shadow->listener.renewed(shadow->listener.context, to);
    return true;
}

JrStack *jr_fibres_split(JrShadow *shadow, JrFlow *flow, size_t first, uint64_t sp, bool shares)
{
    JrStack *stack = flow->stack;
    JrStack *fibre = jr_fibres_add(shadow, stack->frames[first].base, shares);
    if (fibre && copy_frames(shadow, fibre, stack, first)) {
        fibre->low = fibre->left_at = sp;
        fibre->last_run = ++shadow->switches;
        fibre->is_remnant = true;
        fibre->seal = shares
                          ? stack->seal
                          : jr_evidence_seal(shadow, stack->top->base, stack->top->return_address);
    }
    if (fibre && shares)
        shelve(shadow, fibre);
    for (; stack->top >= stack->frames + first; stack->top--)
        shadow->listener.parting(shadow->listener.context, stack);
    stack->alternate = stack->alternate >= first ? 0 : stack->alternate;
    return fibre;
}

void jr_fibres_move(JrShadow *shadow, JrStack *fibre, uint64_t shift)
{
    bool is_listed = !fibre->shares;
    if (is_listed)
        unlist_fibre(shadow, fibre);
    for (JrFrame *frame = jr_frames_resting(fibre); frame > fibre->frames; frame--)
        frame->base += frame->base < JR_SHADOW_ENDLESS ? shift : 0;
    fibre->low += shift;
    fibre->high += shift;
    if (!is_listed && !reserve_place(shadow))
        return;
    if (fibre->shelved.is_on)
        jr_shelf_take(&shadow->shelf, shadow->allocator, fibre);
    fibre->shares = false;
    list_fibre(shadow, fibre);
}

bool jr_shadow_start(JrShadow *shadow, JrFlow *flow, uint64_t low, uint64_t high)
{
    JrStack *own = new_stack(shadow, low, high);
    *flow = (JrFlow){.stack = own, .own = own};
    if (!own)
        return false;
    own->user = flow;
    jr_frames_refresh(flow);
    return true;
}

void jr_shadow_end(JrShadow *shadow, JrFlow *flow)
{
    flow->stack->user = NULL;
    if (flow->stack->is_fibre && !flow->stack->shares)
        unlist_fibre(shadow, flow->stack);
    if (flow->stack->is_fibre)
        free_stack(shadow, flow->stack);
    free_stack(shadow, flow->own);
    *flow = (JrFlow){0};
}

void jr_shadow_free(JrShadow *shadow)
{
    while (shadow->shelf.count)
        drop_oldest_shelved(shadow);
    while (shadow->fibre_count)
        free_stack(shadow, shadow->fibres[--shadow->fibre_count]);
    jr_free(shadow->allocator, shadow->fibres);
    shadow->fibres = NULL;
    shadow->fibre_capacity = 0;
}
