/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/cli/parting/search.h"

#include <stdlib.h>

#include "jitreg/cli/console/heap.h"

static JrValues *copy(const JrValues *values)
{
    return values ? jr_values_copy(&jr_heap, values) : NULL;
}

static void clear(JrSeenCall *call)
{
    if (call->arguments || call->result) {
        free(call->arguments);
        free(call->result);
    }
    *call = (JrSeenCall){0};
}

/* Makes the step's call the innermost of its stack. */
static void follow(JrPartingSide *side, const JrStep *step)
{
    JR_COVER(side->stacks, side->capacity, step->track);
    JrSeenStack *stack = &side->stacks[step->track];
    JR_COVER(stack->frames, stack->capacity, step->depth);
    while (stack->depth > step->depth + step->is_exit)
        clear(&stack->frames[--stack->depth]);
    stack->depth = step->depth + (size_t)1;
    stack->frames[step->depth].function = step->function;
    if (!step->is_exit)
        stack->frames[step->depth].arguments = copy(step->values);
}

static JrHistory *find_history(JrParting *parting, uint32_t thread)
{
    JrHistory *history = (JrHistory *)(uintptr_t)jr_map_get(&parting->histories, thread);
    if (!history) {
        history = jr_alloc(&jr_heap, 1, sizeof *history);
        jr_map_put(&parting->histories, &jr_heap, thread, (uintptr_t)history);
    }
    return history;
}

static void remember(JrHistory *history, const JrStep *step)
{
    JrSeenCall *call = &history->recent[(history->count - 1) % JR_RECENT_MAX];
    if (!step->is_exit || call->has_exit || call->function != step->function ||
        call->depth != step->depth) {
        call = &history->recent[history->count++ % JR_RECENT_MAX];
        clear(call);
        call->function = step->function;
        call->depth = step->depth;
        call->has_entry = !step->is_exit;
    }
    call->has_exit = step->is_exit;
    *(step->is_exit ? &call->result : &call->arguments) = copy(step->values);
    history->calls += !step->is_exit;
}

static bool values_agree(JrParting *parting, const JrValues *old, const JrValues *new)
{
    parting->one_sided += !old != !new;
    if (!old || !new)
        return true;
    parting->compared++;
    size_t i = 0;
    while (i < old->count && i < new->count &&jr_values_agree(&old->items[i], &new->items[i]))
        i++;
    parting->argument = i;
    return i == old->count && i == new->count;
}

static JrPartingKind compare(JrParting *parting, const JrStep *old, const JrStep *new)
{
    if (!old || !new || old->is_exit != new->is_exit || old->depth != new->depth ||
        !jr_callees_match(&parting->callees, &parting->reading.functions, old->function,
                          new->function))
        return JR_PARTS_IN_CALLEE;
    if (old->is_cut != new->is_cut)
        return JR_PARTS_IN_RETURNING;
    if (values_agree(parting, old->values, new->values))
        return JR_PARTS_NOWHERE;
    return old->is_exit ? JR_PARTS_IN_RESULT : JR_PARTS_IN_ARGUMENTS;
}

/* Sets the new run's next step, or NULL after its last, against the old run's. */
static void advance(JrParting *parting, uint32_t old_thread, uint32_t new_thread, const JrStep *new)
{
    JrStep taken;
    const JrStep *steps[] = {jr_steps_take(parting->steps, old_thread, &taken) ? &taken : NULL,
                             new};
    const uint32_t threads[] = {old_thread, new_thread};
    parting->history = find_history(parting, old_thread);
    parting->kind = compare(parting, steps[0], steps[1]);
    for (size_t i = 0; i < JR_COUNT(steps); i++) {
        JrPartingSide *side = &parting->sides[i];
        side->thread = threads[i];
        if (steps[i])
            follow(side, steps[i]);
        if (steps[i] && parting->kind) {
            side->has_step = true;
            side->step = *steps[i];
            side->step.values = NULL;
            side->values = copy(steps[i]->values);
        }
    }
    if (new && !parting->kind) {
        remember(parting->history, new);
        parting->calls += !new->is_exit;
    }
}

static void on_step(JrParting *parting, const JrCall *call, bool is_exit)
{
    if (parting->kind)
        return;
    uint32_t thread = call->track->thread;
    JrStep step = {.is_exit = is_exit,
                   .is_cut = is_exit && (call->flags & JR_CALL_CUT),
                   .function = call->function,
                   .track = call->track->index,
                   .depth = call->depth,
                   .time = is_exit ? call->end : call->start,
                   .values = call->values};
    if (parting->is_new)
        advance(parting, jr_partners_find(&parting->partners, thread, true), thread, &step);
    else
        jr_steps_put(parting->steps, thread, &step);
}

static void on_enter(void *context, const JrCall *call)
{
    on_step(context, call, false);
}

static void on_return(void *context, const JrCall *call)
{
    on_step(context, call, true);
}

static void begin(void *context)
{
    JrParting *parting = context;
    const JrReading *reading = &parting->reading;
    parting->sides[parting->is_new].name = reading->name;
    parting->sides[parting->is_new].clock = reading->trace.header.clock;
    jr_partners_add(&parting->partners, &reading->trace, parting->is_new);
    if (!parting->exact_names)
        jr_callees_add(&parting->callees, &reading->trace, parting->is_new);
    if (reading->trace.header.mode == JR_MODE_RING)
        jr_warn("%s holds only the latest calls, so it may not begin where the other does",
                reading->name);
}

void jr_parting_search(JrParting *parting, const JrOptions *options)
{
    *parting = (JrParting){.reading = jr_reading_new(), .steps = jr_steps_new()};
    parting->exact_names = options->exact_names;
    JrConsumer consumer = {.needs = JR_NEEDS_TIMELINE, .begin = begin};
    consumer.sink = (JrSink){on_enter, on_return, NULL, parting};
    for (size_t side = 0; side < JR_COUNT(parting->sides); side++) {
        JrOptions one = *options;
        one.traces = (JrWords){.items = &options->traces.items[side], .count = 1};
        parting->is_new = side != 0;
        parting->reading.count = 0; /* Times are not compared, so the clocks may differ. */
        jr_read(&parting->reading, &one, consumer);
    }
    uint32_t thread = 0;
    if (!parting->kind && jr_steps_find_rest(parting->steps, &thread))
        advance(parting, thread, jr_partners_find(&parting->partners, thread, false), NULL);
}

static void free_side(JrPartingSide *side)
{
    for (size_t i = 0; i < side->capacity; i++) {
        for (size_t depth = 0; depth < side->stacks[i].depth; depth++)
            clear(&side->stacks[i].frames[depth]);
        free(side->stacks[i].frames);
    }
    free(side->stacks);
    free(side->values);
}

void jr_parting_free(JrParting *parting)
{
    for (size_t i = 0; i < parting->histories.capacity; i++) {
        JrHistory *history = (JrHistory *)(uintptr_t)parting->histories.slots[i].value;
        for (size_t k = 0; history && k < JR_RECENT_MAX; k++)
            clear(&history->recent[k]);
        free(history);
    }
    jr_map_free(&parting->histories, &jr_heap);
    for (size_t side = 0; side < JR_COUNT(parting->sides); side++)
        free_side(&parting->sides[side]);
    jr_steps_free(parting->steps);
    jr_callees_free(&parting->callees);
    jr_partners_free(&parting->partners);
    jr_reading_free(&parting->reading);
}
