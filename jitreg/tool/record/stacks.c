/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the recording knows of each machine stack, and which of them wait. */
#include "jitreg/tool/record/stacks.h"

#include "pub_tool_mallocfree.h"

#include "jitreg/core/glue.h"
#include "jitreg/tool/record/mode.h"

static UInt last_id;
static UInt *free_ids;
static size_t free_count;
static size_t free_capacity;

static Lane **waiting;
static size_t waiting_count;
static size_t waiting_capacity;

void lanes_start(UInt last)
{
    last_id = last;
}

UInt lanes_last(void)
{
    return last_id;
}

Lane *lanes_find(JrStack *stack)
{
    if (!stack->data) {
        Lane *lane = VG_(calloc)("jitreg.lane", 1, sizeof *lane);
        lane->stack = stack;
        lane->track.id = free_count ? free_ids[--free_count] : ++last_id;
        stack->data = lane;
    }
    return stack->data;
}

static void unlist(Lane *lane)
{
    if (!lane->waiting)
        return;
    Lane *moved = waiting[--waiting_count];
    waiting[lane->waiting - 1] = moved;
    moved->waiting = lane->waiting;
    lane->waiting = 0;
}

void lanes_forget(Lane *lane)
{
    if (lane->period && backend->forget)
        backend->forget(lane);
    if (lane->data)
        VG_(free)(lane->data);
    unlist(lane);
    lane->data = NULL;
    lane->period = lane->track.keyed_until = 0;
}

void lanes_drop(Lane *lane)
{
    lanes_forget(lane);
    if (JR_RESERVE(&jr_core_allocator, free_ids, free_capacity, free_count + 1))
        free_ids[free_count++] = lane->track.id;
    VG_(free)(lane);
}

void lanes_wait(Lane *lane, ULong time, JrPause reason)
{
    if (!backend->waited || !jr_grow(&jr_core_allocator, &waiting, &waiting_capacity,
                                     waiting_count + 1, sizeof(Lane *)))
        return;
    waiting[waiting_count++] = lane;
    lane->waiting = waiting_count;
    lane->since = time;
    lane->reason = reason;
}

static void settle(Lane *lane, ULong time)
{
    if (!lane->waiting || time <= lane->since)
        return;
    backend->waited(lane, time);
    lane->since = time;
}

void lanes_wake(Lane *lane, ULong time)
{
    settle(lane, time);
    unlist(lane);
}

void lanes_settle(ULong time)
{
    for (size_t i = 0; i < waiting_count; i++)
        settle(waiting[i], time);
}

void lanes_clear_waits(void)
{
    while (waiting_count)
        unlist(waiting[0]);
}

size_t lanes_list_frames(void *context, const JrTrack *track, uint32_t *listed, uint64_t *depth)
{
    (void)context;
    const JrStack *stack = ((const Lane *)(const void *)track)->stack;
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
