/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The player's hot loop. It is in a header so that a consumer can have a copy with its own
 * callbacks compiled in; see JrPlayOptions. */
#ifndef JITREG_TRACE_PLAYING_PACKED_H
#define JITREG_TRACE_PLAYING_PACKED_H

#include "jitreg/trace/playing/stacks.h"

typedef struct JrPackedSpan {
    const uint8_t *at;
    const uint8_t *last; /* the last place from which eight bytes can be read */
    uint64_t now;
    uint64_t until;       /* the clock stays within this */
    JrPlayedStack *stack; /* running */
    const uint32_t *ids;  /* the trace's `small_ids` */
    size_t id_count;
} JrPackedSpan;

/* Plays packed operations until one needs anything unusual, and moves `at` and `now` on. */
__attribute__((always_inline)) static inline void jr_play_packed(JrPackedSpan *shared, JrSink sink)
{
    /* Copies can stay in registers, as no store to a frame or by the sink may change them. */
    JrPackedSpan span = *shared;
    JrPlayedStack stack = *span.stack;
    const size_t room = stack.capacity < JR_DEPTH_MAX ? stack.capacity : JR_DEPTH_MAX;
    while (span.at <= span.last) {
        uint64_t word = jr_load64(span.at);
        uint64_t step = 0;
        uint64_t id = 0;
        size_t size = jr_decode_packed_exit(word, &step);
        if (size) {
            if (span.now + step > span.until || stack.depth <= stack.floor ||
                stack.frames[stack.depth - 1].joined)
                break;
            jr_stack_pop(&stack, span.now += step, &sink, 0, NULL);
        } else {
            size = jr_decode_packed_enter(word, &step, &id);
            if (!size || span.now + step > span.until || id >= span.id_count || !span.ids[id] ||
                stack.depth >= room)
                break;
            jr_stack_push(&stack, span.now += step, &sink, span.ids[id], 0, NULL);
        }
        span.at += size;
    }
    shared->stack->depth = stack.depth;
    shared->at = span.at;
    shared->now = span.now;
}

#endif
