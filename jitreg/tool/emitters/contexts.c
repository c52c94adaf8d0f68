/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A tree of calling contexts that grows only where a function writes. */
#include "jitreg/tool/emitters/contexts.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/emitters/cells.h"

enum {
    CACHE_BITS = 14,
    MOST = 1 << 23,
};
_Static_assert((int)MOST <= (int)JR_WRITER_LAST, "a cell can hold each");

static EmitterContext *contexts;
static size_t capacity;
static UInt last = JR_WRITER_FIRST - 1;
static JrMap children;
static JrMapSlot cache[1 << CACHE_BITS];

EmitterContext emitter_contexts_get(UInt id)
{
    return contexts[id];
}

UInt emitter_contexts_last(void)
{
    return last;
}

Bool emitter_contexts_ran_out(void)
{
    return last == MOST;
}

static UInt child(UInt caller, UInt function)
{
    uint64_t key = (uint64_t)caller << 32 | function;
    JrMapSlot *slot = &cache[key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - CACHE_BITS)];
    if (LIKELY(slot->key == key))
        return (UInt)slot->value;
    UInt id = (UInt)jr_map_get(&children, key);
    if (!id && last < MOST &&
        JR_RESERVE(&jr_core_allocator, contexts, capacity, last + (size_t)2)) {
        contexts[id = ++last] = (EmitterContext){caller, function};
        jr_map_put(&children, &jr_core_allocator, key, id);
    }
    *slot = (JrMapSlot){key, id ? id : JR_WRITER_FOREIGN};
    return (UInt)slot->value;
}

UInt emitter_contexts_find(void)
{
    JrStack *stack = recorder.stack;
    JrFrame *frame = stack->top;
    while (frame > stack->frames && !emitter_contexts_known(frame))
        frame--;
    UInt id = emitter_contexts_known(frame);
    while (frame++ < stack->top) {
        UInt function = jr_frame_function(frame);
        id = function ? child(id, function) : id;
        frame->data = (uint64_t)frame->code << 32 | id;
        frame->marks |= FRAME_HAS_DATA;
    }
    return id ? id : JR_WRITER_FOREIGN;
}
