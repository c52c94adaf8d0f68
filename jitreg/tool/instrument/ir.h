/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Short ways to add flat VEX IR to a block. */
#ifndef JITREG_TOOL_INSTRUMENT_IR_H
#define JITREG_TOOL_INSTRUMENT_IR_H

#include "pub_tool_basics.h"

#include "pub_tool_machine.h"
#include "pub_tool_tooliface.h"

static inline IRExpr *ir_word(UWord value)
{
    return IRExpr_Const(IRConst_U64(value));
}

static inline IRExpr *ir_assign(IRSB *out, IRType type, IRExpr *value)
{
    IRTemp temporary = newIRTemp(out->tyenv, type);
    addStmtToIRSB(out, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

static inline IRExpr *ir_binary(IRSB *out, IRType type, IROp op, IRExpr *left, IRExpr *right)
{
    return ir_assign(out, type, IRExpr_Binop(op, left, right));
}

static inline IRExpr *ir_load(IRSB *out, IRType type, IRExpr *address)
{
    return ir_assign(out, type, IRExpr_Load(Iend_LE, type, address));
}

static inline void ir_store(IRSB *out, IRExpr *address, IRExpr *value)
{
    addStmtToIRSB(out, IRStmt_Store(Iend_LE, address, value));
}

/* `guard` may be NULL. */
static inline void ir_call(IRSB *out, const HChar *name, void *function, IRExpr **args,
                           IRExpr *guard)
{
    IRDirty *call = unsafeIRDirty_0_N(0, name, VG_(fnptr_to_fnentry)(function), args);
    if (guard)
        call->guard = guard;
    addStmtToIRSB(out, IRStmt_Dirty(call));
}

#endif
