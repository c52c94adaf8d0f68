/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Private to tracking.c and tracking_stack.c: a block that is being given its helpers. */
#ifndef JITREG_CORE_UNWIND_TRACKING_BLOCK_H
#define JITREG_CORE_UNWIND_TRACKING_BLOCK_H

#include "jitreg/core/unwind/arch.h"
#include "jitreg/core/unwind/code_kinds.h"
#include "jitreg/core/unwind/ir.h"
#include "jitreg/core/unwind/tracked.h"

#include "jitreg/callers/callers.h"

/* A value that is a known distance from an earlier stack pointer, or from the frame pointer. */
typedef struct {
    enum {
        FROM_UNKNOWN,
        FROM_SP,
        FROM_SP_LOWERED, /* by an amount that only the run will tell */
        FROM_FP
    } from;
    Long offset;
    /* What has just been subtracted. VEX drops all but the last of several changes to the stack
     * pointer, so this may be all that shows of a rise followed by a fall. */
    Long room;
    /* The row of unwind data in which it was computed, and by how much it has fallen in there. */
    Addr row;
    Addr fall_in_row;
} TrackValue;

typedef struct {
    IRSB *out;
    TrackValue *values; /* for each temporary */
    Int value_count;
    Addr pc, following; /* of the current instruction, and of the one after it */
    bool is_plain;
    Addr row; /* of unwind data */
    TrackValue sp;
    IRExpr *sp_before_pivot; /* set while a pivot has not been reported */
    TrackValue last_store;
    TrackValue call;   /* the slot of a chased call, while its note is sure to hold */
    TrackValue record; /* where the frame pointer was saved last */
    IRExpr *saved_fp;
    const IRExpr *fp; /* the frame pointer's latest value in this block, if it was set */
} Track;

static inline TrackValue track_atom(const Track *track, const IRExpr *atom)
{
    return atom->tag == Iex_RdTmp ? track->values[atom->Iex.RdTmp.tmp] : (TrackValue){0};
}

static inline bool track_same_place(TrackValue a, TrackValue b)
{
    return a.from == FROM_SP && b.from == FROM_SP && a.offset == b.offset;
}

/* ---- tracking_stack.c ---- */

/* Takes in what statement `i` does to the stack, and adds the helpers that must come before it. */
void jr_tracking_follow_stack(Track *track, const IRSB *in, Int i);

/* Reports that tracked code has pivoted, if it has, to `sp` or else to the present stack pointer.
 * That waits as long as it can, because a switch of stacks goes on to pop what was saved there. */
void jr_tracking_report_pivot(Track *track, IRExpr *sp);

#endif
