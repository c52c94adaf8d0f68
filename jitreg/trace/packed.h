/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The player's hot loop. It is in a header so that a consumer can have a copy with its own
 * callbacks compiled in; see JrPlayOptions. */
#ifndef JITREG_TRACE_PACKED_H
#define JITREG_TRACE_PACKED_H

#include "jitreg/trace/stacks.h"

typedef struct JrPackedRun {
    const uint8_t *at;
    const uint8_t *last; /* the last place from which eight bytes can be read */
    uint64_t now;
    uint64_t until;       /* the clock stays within this */
    JrPlayedStack *stack; /* running */
    const uint32_t *ids;  /* the trace's `small_ids` */
    size_t id_count;
} JrPackedRun;

/* Plays packed operations until one needs anything unusual, and moves `at` and `now` on. */
__attribute__((always_inline)) static inline void jr_play_packed(JrPackedRun *shared, JrSink sink)
{
    /* Copies can stay in registers, as no store to a frame or by the sink may change them. */
    JrPackedRun run = *shared;
    JrPlayedStack stack = *run.stack;
    const size_t room = stack.capacity < JR_DEPTH_MAX ? stack.capacity : JR_DEPTH_MAX;
    while (run.at <= run.last) {
        uint64_t word = jr_load64(run.at);
        uint64_t step = 0;
        uint64_t id = 0;
        size_t size = jr_decode_packed_exit(word, &step);
        if (size) {
            if (run.now + step > run.until || stack.depth <= stack.floor ||
                stack.frames[stack.depth - 1].joined)
                break;
            jr_stack_pop(&stack, run.now += step, &sink, 0);
        } else {
            size = jr_decode_packed_enter(word, &step, &id);
            if (!size || run.now + step > run.until || id >= run.id_count || !run.ids[id] ||
                stack.depth >= room)
                break;
            jr_stack_push(&stack, run.now += step, &sink, run.ids[id], 0);
        }
        run.at += size;
    }
    shared->stack->depth = stack.depth;
    shared->at = run.at;
    shared->now = run.now;
}

#endif
