/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --jit-private-stacks: tools hear nothing of what generated code does to stacks of its own.
 *
 * Erlang's lie in the same blocks as its heaps, and its collector moves them. What a return makes
 * unaddressable there is soon in use as heap. */
#include "jitreg/core/pub_core_jit.h"

#include "pub_core_vki.h"

#include "pub_core_libcbase.h"
#include "pub_core_machine.h"
#include "pub_core_threadstate.h"

#include "jitreg/core/host/mappings.h"
#include "jitreg/core/host/platform.h"

Bool VG_(jit_has_private_stacks);

static IRExpr *private_assign(IRSB *out, IRExpr *value)
{
    IRTemp temporary = newIRTemp(out->tyenv, typeOfIRExpr(out->tyenv, value));
    addStmtToIRSB(out, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

static UWord private_is_on_thread_stack(Addr a, Addr b)
{
    const ThreadState *thread = &VG_(threads)[VG_(running_tid)];
    return thread->client_stack_highest_byte - a < thread->client_stack_szB &&
           thread->client_stack_highest_byte - b < thread->client_stack_szB;
}

/* Makes `call` only if the stack pointer and `other` are both on the thread's own stack. */
static void private_guard(IRSB *out, IRDirty *call, IRExpr *other)
{
    IRExpr *sp = private_assign(out, IRExpr_Get(VG_O_STACK_PTR, JR_WORD_TYPE));
    IRTemp is_own = newIRTemp(out->tyenv, JR_WORD_TYPE);
    addStmtToIRSB(out, IRStmt_Dirty(unsafeIRDirty_1_N(
                           is_own, 0, "private_is_on_thread_stack",
                           VG_(fnptr_to_fnentry)((void *)private_is_on_thread_stack),
                           mkIRExprVec_2(sp, other ? other : sp))));
    call->guard = private_assign(
        out, IRExpr_Binop(JR_WORD_OP(Iop_CmpNE), IRExpr_RdTmp(is_own), mkIRExpr_HWord(0)));
}

static UWord private_is_generated(UWord a, UWord unused)
{
    (void)unused;
    return jr_core_is_generated(a);
}

/* The helpers are those of vg_SP_update_pass, and Memcheck's for the red zone. */
IRSB *VG_(jit_hide_private_stacks)(IRSB *in)
{
    IRSB *out = deepCopyIRSBExceptStmts(in);
    bool is_generated = false;
    for (Int i = 0; i < in->stmts_used; i++) {
        IRStmt *statement = in->stmts[i];
        if (statement->tag == Ist_IMark)
            is_generated = VG_(jit_ask)(private_is_generated, statement->Ist.IMark.addr, 0);
        if (is_generated && statement->tag == Ist_Dirty) {
            IRDirty *call = statement->Ist.Dirty.details;
            const HChar *name = call->cee->name;
            if (VG_(strstr)(name, "unknown_SP_update"))
                private_guard(out, call, call->args[1]);
            else if (VG_(strstr)(name, "_mem_stack_") || VG_(strstr)(name, "MAKE_STACK_UNINIT"))
                private_guard(out, call, NULL);
        }
        addStmtToIRSB(out, statement);
    }
    return out;
}
