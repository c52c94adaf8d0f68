/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the recording knows of each machine stack, and which of them wait. */
#ifndef JITREG_TOOL_RECORD_STACKS_H
#define JITREG_TOOL_RECORD_STACKS_H

#include "pub_tool_basics.h"

#include "jitreg/stack/shadow.h"
#include "jitreg/trace/encoder.h"

/* A stack is one machine stack: a thread's own, or a fibre's. Its JrStack holds the frames, and has
 * this as its `data`. */
typedef struct {
    JrEncodedStack encoded; /* the encoder's part, with the stack's id in the file */
    JrStack *stack;
    UInt period; /* of collection, in which its frames were shown; 0 if none is */
    UInt thread; /* that runs it, or last did */
    ULong since; /* when it began to wait */
    JrPause reason;
    size_t waiting; /* its place in the list of those that wait, from 1; or 0 */
    void *data;     /* the mode's, from VG_(malloc); NULL when a period first sees it */
} StackState;

/* The mode's members of the same names. Either may be NULL. */
typedef struct {
    void (*waited)(StackState *state, ULong until);
    void (*forget)(StackState *state);
} StackHooks;

/* Numbers up to `last` were used before an exec. */
void stacks_start(UInt last, StackHooks given);
UInt stacks_last(void);

/* Makes one if the stack has none. */
StackState *stacks_state(JrStack *stack);

/* Ends all that the mode was told of the stack. */
void stacks_forget(StackState *state);
/* The same, and frees the state and its id. */
void stacks_drop(StackState *state);

/* Its thread has paused. */
void stacks_wait(StackState *state, ULong time, JrPause reason);

/* These tell the mode of the waiting so far. The first ends a wait, and the second lets all go on.
 */
void stacks_wake(StackState *state, ULong time);
void stacks_settle(ULong time);

/* Ends all waits without a word. */
void stacks_clear_waits(void);

/* The encoder's hook, for the `encoded` of a StackState. */
size_t stacks_list_frames(void *context, const JrEncodedStack *encoded, uint32_t *listed,
                          uint64_t *depth);

#endif
