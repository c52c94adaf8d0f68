/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the recording knows of each machine stack, and which of them wait. */
#include "jitreg/tool/record/stacks.h"

#include "pub_tool_mallocfree.h"

#include "jitreg/core/pub_tool_jit.h"

static StackHooks hooks;

static UInt last_id;
static UInt *free_ids;
static size_t free_count;
static size_t free_capacity;

static StackState **waiting;
static size_t waiting_count;
static size_t waiting_capacity;

void stacks_start(UInt last, StackHooks given)
{
    hooks = given;
    last_id = last;
}

UInt stacks_last(void)
{
    return last_id;
}

StackState *stacks_state(JrStack *stack)
{
    if (!stack->data) {
        StackState *state = VG_(calloc)("jitreg.stack", 1, sizeof *state);
        state->stack = stack;
        state->encoded.id = free_count ? free_ids[--free_count] : ++last_id;
        stack->data = state;
    }
    return stack->data;
}

static void unlist(StackState *state)
{
    if (!state->waiting)
        return;
    StackState *moved = waiting[--waiting_count];
    waiting[state->waiting - 1] = moved;
    moved->waiting = state->waiting;
    state->waiting = 0;
}

void stacks_forget(StackState *state)
{
    if (state->period && hooks.forget)
        hooks.forget(state);
    if (state->data)
        VG_(free)(state->data);
    unlist(state);
    state->data = NULL;
    state->period = state->encoded.keyed_until = 0;
}

void stacks_drop(StackState *state)
{
    stacks_forget(state);
    if (JR_RESERVE(&jr_core_allocator, free_ids, free_capacity, free_count + 1))
        free_ids[free_count++] = state->encoded.id;
    VG_(free)(state);
}

void stacks_wait(StackState *state, ULong time, JrPause reason)
{
    if (!hooks.waited || !jr_grow(&jr_core_allocator, &waiting, &waiting_capacity,
                                  waiting_count + 1, sizeof(StackState *)))
        return;
    waiting[waiting_count++] = state;
    state->waiting = waiting_count;
    state->since = time;
    state->reason = reason;
}

static void settle(StackState *state, ULong time)
{
    if (!state->waiting || time <= state->since)
        return;
    hooks.waited(state, time);
    state->since = time;
}

void stacks_wake(StackState *state, ULong time)
{
    settle(state, time);
    unlist(state);
}

void stacks_settle(ULong time)
{
    for (size_t i = 0; i < waiting_count; i++)
        settle(waiting[i], time);
}

void stacks_clear_waits(void)
{
    while (waiting_count)
        unlist(waiting[0]);
}

size_t stacks_list_frames(void *context, const JrEncodedStack *encoded, uint32_t *listed,
                          uint64_t *depth)
{
    (void)context;
    const JrStack *stack = ((const StackState *)(const void *)encoded)->stack;
    size_t count = 0;
    *depth = 0;
    for (const JrFrame *frame = stack->top; frame > stack->frames && frame->level; frame--) {
        if (!frame->shown)
            continue;
        *depth = count ? *depth : frame->level;
        listed[count++] = frame->shown;
        if (count == JR_KEY_FRAMES_MAX)
            break;
    }
    return count;
}
