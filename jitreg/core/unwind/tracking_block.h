/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Private to tracking.c and tracking_stack.c: a block that is being given its helpers. */
#ifndef JITREG_CORE_UNWIND_TRACKING_BLOCK_H
#define JITREG_CORE_UNWIND_TRACKING_BLOCK_H

#include "jitreg/core/unwind/arch.h"
#include "jitreg/core/unwind/code_kinds.h"
#include "jitreg/core/unwind/tracked.h"

#include "libvex_ir.h"
#include "pub_core_machine.h"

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

static inline IRExpr *track_word(UWord value)
{
    return IRExpr_Const(IRConst_U64(value));
}

static inline IRExpr *track_assign(Track *track, IRExpr *value)
{
    IRTemp temporary = newIRTemp(track->out->tyenv, typeOfIRExpr(track->out->tyenv, value));
    addStmtToIRSB(track->out, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

static inline IRExpr *track_op(Track *track, IROp op, IRExpr *left, IRExpr *right)
{
    return track_assign(track, IRExpr_Binop(op, left, right));
}

static inline IRExpr *track_get(Track *track, Int offset)
{
    return track_assign(track, IRExpr_Get(offset, Ity_I64));
}

#define TRACK_HELPER(track, function, guard, args)                                                 \
    track_helper((track), #function, (void *)(function), (guard), (args))

static inline void track_helper(Track *track, const HChar *name, void *function, IRExpr *guard,
                                IRExpr **args)
{
    IRDirty *call = unsafeIRDirty_0_N(0, name, VG_(fnptr_to_fnentry)(function), args);
    if (guard)
        call->guard = guard;
    addStmtToIRSB(track->out, IRStmt_Dirty(call));
}

static inline TrackValue track_atom(const Track *track, const IRExpr *atom)
{
    return atom->tag == Iex_RdTmp ? track->values[atom->Iex.RdTmp.tmp] : (TrackValue){0};
}

static inline bool track_constant(const IRExpr *atom, Addr *value)
{
    if (atom->tag != Iex_Const || atom->Iex.Const.con->tag != Ico_U64)
        return false;
    *value = atom->Iex.Const.con->Ico.U64;
    return true;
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
