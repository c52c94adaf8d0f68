/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Appending flat IR to a block, for the passes that follow a tool's. Words have 64 bits. */
#ifndef JITREG_CORE_UNWIND_IR_H
#define JITREG_CORE_UNWIND_IR_H

#include <stdbool.h>

#include "pub_core_basics.h"

#include "libvex_ir.h"
#include "pub_core_machine.h"

#include "jitreg/core/unwind/code_kinds.h"

static inline IRExpr *jr_ir_word(UWord value)
{
    return IRExpr_Const(IRConst_U64(value));
}

/* Gives a new temporary that holds `value`. */
static inline IRExpr *jr_ir_assign(IRSB *out, IRExpr *value)
{
    IRTemp temporary = newIRTemp(out->tyenv, typeOfIRExpr(out->tyenv, value));
    addStmtToIRSB(out, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

static inline IRExpr *jr_ir_op(IRSB *out, IROp op, IRExpr *left, IRExpr *right)
{
    return jr_ir_assign(out, IRExpr_Binop(op, left, right));
}

static inline IRExpr *jr_ir_get(IRSB *out, Int offset)
{
    return jr_ir_assign(out, IRExpr_Get(offset, Ity_I64));
}

/* Calls a function that gives nothing, where `guard` holds or is NULL. */
#define JR_IR_HELPER(out, function, guard, args)                                                   \
    jr_ir_helper((out), #function, (void *)(function), (guard), (args))

static inline void jr_ir_helper(IRSB *out, const HChar *name, void *function, IRExpr *guard,
                                IRExpr **args)
{
    IRDirty *call = unsafeIRDirty_0_N(0, name, VG_(fnptr_to_fnentry)(function), args);
    if (guard)
        call->guard = guard;
    addStmtToIRSB(out, IRStmt_Dirty(call));
}

static inline bool jr_ir_constant(const IRExpr *atom, Addr *value)
{
    if (atom->tag != Iex_Const || atom->Iex.Const.con->tag != Ico_U64)
        return false;
    *value = atom->Iex.Const.con->Ico.U64;
    return true;
}

/* A guard that holds unless `target` is among the recent targets that were plain code. */
static inline IRExpr *jr_ir_may_be_tracked(IRSB *out, IRExpr *target)
{
    IRExpr *offset = jr_ir_op(out, Iop_And64, target,
                              jr_ir_word((UWord)(JR_CODE_PLAIN_TARGETS - 1) * JR_CODE_TARGET_STEP));
    IRExpr *place = jr_ir_op(out, Iop_Add64, offset, jr_ir_word((UWord)jr_code_plain_targets));
    IRExpr *recent = jr_ir_assign(out, IRExpr_Load(Iend_LE, Ity_I64, place));
    return jr_ir_op(out, Iop_CmpNE64, recent, target);
}

#endif
