/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A profile's calls that begin or end at a jump in code whose names are still to come.
 *
 * Any such jump may prove to end one call and begin another. So each stretch of a frame's life that
 * could be a whole call is timed, and sums are kept by what would make it one. A function is taken
 * to be one range of addresses, so a stretch counts only while what came before it and what comes
 * after both lie outside the addresses that it has visited. */
#ifndef JITREG_TOOL_MODES_PROFILE_DOUBTS_H
#define JITREG_TOOL_MODES_PROFILE_DOUBTS_H

#include "pub_tool_basics.h"

#include "jitreg/stack/call_tree.h"

/* The stretches of one frame that have not ended. */
typedef struct Doubts Doubts;

/* For a frame with none so far. */
Doubts *doubts_new(void);
void doubts_free(Doubts *doubts);

/* The frame has been a call of the node's function since `time`, and is counted as one already. */
void doubts_called(Doubts *doubts, UInt node, ULong time);

/* The frame goes on in the node's function, by a jump from the function `from`. */
void doubts_arrive(Doubts *doubts, UInt node, UInt from, ULong time);

/* The frame jumps to the function `to`, or ends if that is 0. */
void doubts_leave(Doubts *doubts, UInt to, ULong time);

/* Gives `write` what nodes gain by the names that have come so far. */
void doubts_write(void (*write)(UInt node, const JrCallNode *figures));

/* Forgets the sums. */
void doubts_clear(void);

#endif
