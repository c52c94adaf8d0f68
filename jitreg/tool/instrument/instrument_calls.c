/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Instruments a block that ends in a call or a return. */
#include "jitreg/tool/instrument/instrument_block.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/instrument/shortcuts.h"

static void add_exit(Block *block, IRExpr *guard, IRJumpKind kind, Addr target)
{
    addStmtToIRSB(block->out, IRStmt_Exit(guard, kind, IRConst_U64(target), ARCH_IP));
}

static void add_helper(Block *block, const Helpers *helpers, Bool is_known, IRExpr *callee,
                       IRExpr *count)
{
    IRSB *out = block->out;
    IRExpr **args = mkIRExprVec_4(stack_pointer(block), ir_word(block->following), callee, count);
    if (!helpers->shortcuts || !VG_(jit_indirect_exit)()) {
        ir_call(out, "call", is_known ? (void *)helpers->call_known : (void *)helpers->call, args,
                NULL);
        return;
    }
    const void *shortcut = is_known ? helpers->shortcuts->call_known : helpers->shortcuts->call;
    IRTemp returned = newIRTemp(out->tyenv, Ity_I64);
    addStmtToIRSB(
        out, IRStmt_Dirty(unsafeIRDirty_1_N(returned, 0, "call", (void *)(Addr)shortcut, args)));
    add_exit(block, ir_binary(out, Ity_I1, Iop_CmpNE64, IRExpr_RdTmp(returned), ir_word(0)),
             Ijk_Boring, block->following);
}

static IRExpr *slot_differs(Block *block, Addr slot, Addr expected)
{
    IRExpr *now = ir_load(block->out, Ity_I64, ir_word(slot));
    return ir_binary(block->out, Ity_I1, Iop_CmpNE64, now, ir_word(expected));
}

/* Goes past a linker's stub to the function that its slot holds now, as long as it still does. */
static Bool call_through_stub(Block *block, const Helpers *helpers, Addr stub)
{
    IRSB *out = block->out;
    Stub found = asked_stub(stub);
    Addr slot = found.slot;
    Addr target = found.target;
    if (!slot)
        return False;
    if (asked_region(target).kind == REGION_STUB) {
        /* Lazy binding is still to come. Translate again after it. */
        add_helper(block, helpers, True, ir_word(0), ir_word(block->uncounted));
        addStmtToIRSB(
            out, IRStmt_Put(offsetof(VexGuestArchState, guest_CMSTART), ir_word(block->address)));
        addStmtToIRSB(out, IRStmt_Put(offsetof(VexGuestArchState, guest_CMLEN), ir_word(1)));
        add_exit(block, slot_differs(block, slot, target), Ijk_InvalICache, stub);
        return True;
    }
    Region callee = asked_region(target);
    if (!is_compiled_function(&callee) || !found.may_skip || asked_has_values(target) ||
        !shortcuts_skip_stub(block->extents, stub, target))
        return False;
    /* In case it differs, the stub counts itself. The mask is then 0. */
    IRExpr *differs = slot_differs(block, slot, target);
    IRExpr *mask = ir_binary(out, Ity_I64, Iop_Sub64,
                             ir_assign(out, Ity_I64, IRExpr_Unop(Iop_1Uto64, differs)), ir_word(1));
    IRExpr *extra = ir_binary(out, Ity_I64, Iop_And64, mask, ir_word(found.instructions));
    add_helper(block, helpers, True,
               ir_binary(out, Ity_I64, Iop_And64, mask, ir_word(asked_function(target))),
               ir_binary(out, Ity_I64, Iop_Add64, extra, ir_word(block->uncounted)));
    add_exit(block, ir_binary(out, Ity_I1, Iop_CmpEQ64, mask, ir_word(0)), Ijk_Boring, stub);
    out->next = ir_word(target);
    return True;
}

void instrument_call(Block *block, const Helpers *helpers)
{
    IRExpr *target = block->out->next;
    Addr known = target->tag == Iex_Const ? target->Iex.Const.con->Ico.U64 : 0;
    /* A wrapper calls the function that it wraps, whose frame is there already. */
    if (block->out->jumpkind == Ijk_NoRedir) {
        ir_call(block->out, "call", helpers->call_known,
                mkIRExprVec_4(stack_pointer(block), ir_word(block->following), ir_word(0),
                              ir_word(block->uncounted)),
                NULL);
        return;
    }
    Bool is_fixed = known && asked_is_fixed(block->address, known);
    if (is_fixed && helpers->shortcuts && asked_region(known).kind == REGION_STUB &&
        call_through_stub(block, helpers, known))
        return;
    /* A call into the function's own middle, as in a retpoline, is no new call of it. */
    const Region *own = &block->region;
    Bool is_inner = is_compiled_function(own) && known > own->start && known < own->end;
    if (is_fixed)
        target = ir_word(is_inner ? 0 : asked_function(known));
    if (is_fixed && asked_has_values(known))
        helpers = &general_helpers;
    add_helper(block, helpers, is_fixed, target, ir_word(block->uncounted));
}

void instrument_return(Block *block, const Helpers *helpers, Bool counting, Bool keeps_site)
{
    const void **exit = VG_(jit_indirect_exit)();
    IRExpr *count = ir_word(block->uncounted);
    if (asked_has_values(block->address))
        helpers = &general_helpers;
    if (!helpers->shortcuts || !exit || block->out->next->tag == Iex_Const) {
        ir_call(block->out, "ret", helpers->ret,
                mkIRExprVec_3(stack_pointer(block), block->out->next, count), NULL);
        return;
    }
    if (counting)
        addStmtToIRSB(block->out, IRStmt_Put(RETURN_COUNT_OFFSET, count));
    if (keeps_site)
        addStmtToIRSB(block->out, IRStmt_Put(RETURN_SITE_OFFSET, ir_word(block->address)));
    *exit = helpers->shortcuts->ret;
}
