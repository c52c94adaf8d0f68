/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the recording knows of each machine stack, and which of them wait. */
#ifndef JITREG_TOOL_RECORD_STACKS_H
#define JITREG_TOOL_RECORD_STACKS_H

#include "pub_tool_basics.h"

#include "jitreg/stack/shadow.h"
#include "jitreg/trace/encoder.h"

/* A JrStack's `data`. */
typedef struct {
    JrTrack track;
    JrStack *stack;
    UInt period; /* of collection, in which its frames were shown; 0 if none is */
    UInt thread; /* that runs it, or last did */
    ULong since; /* when it began to wait */
    JrPause reason;
    size_t waiting; /* its place in the list of those that wait, from 1; or 0 */
    void *data;     /* the mode's, from VG_(malloc); NULL when a period first sees it */
} Lane;

/* Numbers up to `last` were used before an exec. */
void lanes_start(UInt last);
UInt lanes_last(void);

/* Makes one if the stack has none. */
Lane *lanes_find(JrStack *stack);

/* Ends all that the mode was told of the lane. */
void lanes_forget(Lane *lane);
void lanes_drop(Lane *lane);

void lanes_wait(Lane *lane, ULong time, JrPause reason);

/* These tell the mode of the waiting so far. The first ends a wait, and the second lets all go on.
 */
void lanes_wake(Lane *lane, ULong time);
void lanes_settle(ULong time);

/* Ends all waits without a word. */
void lanes_clear_waits(void);

/* The encoder's hook, for tracks that are in lanes. */
size_t lanes_list_frames(void *context, const JrTrack *track, uint32_t *listed, uint64_t *depth);

#endif
