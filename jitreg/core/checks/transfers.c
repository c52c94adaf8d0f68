/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/core/checks/transfers.h"

#include "pub_core_basics.h"
#include "pub_core_vki.h"

#include "pub_core_libcbase.h"
#include "pub_core_threadstate.h"

#include "jitreg/core/checks/abi.h"
#include "jitreg/core/checks/jumps.h"
#include "jitreg/core/checks/stale.h"
#include "jitreg/core/host/care.h"
#include "jitreg/core/pub_core_jit.h"
#include "jitreg/core/unwind/arch.h"
#include "jitreg/core/unwind/code_kinds.h"
#include "jitreg/core/unwind/ir.h"

typedef struct {
    IRSB *out;
    JrChecks checks;
    Addr pc, following; /* of the current instruction, and of the one after it */
    bool is_generated;
    Addr retired; /* the start of the retired range that holds it, or 0 */
} Block;

/* ---- Questions, which the translation cache asks again ---- */

static UWord ask_is_generated(UWord a, UWord unused)
{
    (void)unused;
    return jr_care_is_due(a);
}

static UWord ask_is_plain(UWord a, UWord unused)
{
    (void)unused;
    return jr_code_kind_at(a) == JR_CODE_PLAIN;
}

static UWord ask_retired_range(UWord a, UWord unused)
{
    (void)unused;
    return jr_stale_range_at(a);
}

/* ---- Jumps ---- */

static IRExpr *add(Block *block, IRExpr *left, UWord right)
{
    return jr_ir_op(block->out, Iop_Add64, left, jr_ir_word(right));
}

static IRExpr *mask(Block *block, IRExpr *value, UWord bits)
{
    return jr_ir_op(block->out, Iop_And64, value, jr_ir_word(bits));
}

static IRExpr *load(Block *block, IRType type, IRExpr *address)
{
    return jr_ir_assign(block->out, IRExpr_Load(Iend_LE, type, address));
}

static void store(Block *block, IRExpr *address, IRExpr *value)
{
    addStmtToIRSB(block->out, IRStmt_Store(Iend_LE, address, value));
}

static IRExpr *origin(const Block *block, JrJumpKind kind)
{
    return IRExpr_Const(IRConst_U64((ULong)kind << JR_JUMP_KIND_SHIFT | block->pc));
}

/* What lies in the instruction's own page can run. */
static void note_latest(Block *block, JrJumpKind kind, IRExpr *target)
{
    Addr known = 0;
    if (jr_ir_constant(target, &known) && VG_PGROUNDDN(known) == VG_PGROUNDDN(block->pc))
        return;
    if (kind == JR_JUMP_PLAIN && known == block->following)
        kind = JR_JUMP_RUN_ON;
    store(block, jr_ir_word((UWord)&jr_jumps_latest.from), origin(block, kind));
    store(block, jr_ir_word((UWord)&jr_jumps_latest.to), target);
}

static void note_in_history(Block *block, JrJumpKind kind, IRExpr *target)
{
    if (!jr_jumps_histories || kind == JR_JUMP_NONE)
        return;
    IRSB *out = block->out;
    IRExpr *tid = load(block, Ity_I32, jr_ir_word((UWord)(&VG_(running_tid))));
    IRExpr *offset = jr_ir_op(out, Iop_Mul64, jr_ir_assign(out, IRExpr_Unop(Iop_32Uto64, tid)),
                              jr_ir_word(sizeof(JrJumpHistory)));
    IRExpr *history = jr_ir_op(
        out, Iop_Add64, load(block, Ity_I64, jr_ir_word((UWord)&jr_jumps_histories)), offset);
    IRExpr *next_at = add(block, history, offsetof(JrJumpHistory, next));
    IRExpr *next = load(block, Ity_I64, next_at);
    IRExpr *jump = jr_ir_op(out, Iop_Add64, history, next);
    store(block, jump, origin(block, kind));
    store(block, add(block, jump, offsetof(JrJump, to)), target);
    store(block, next_at,
          mask(block, add(block, next, sizeof(JrJump)), JR_JUMPS_KEPT * sizeof(JrJump) - 1));
}

/* What the current instruction is, if its target is a constant. A conditional branch is none: a
 * loop would fill the history. The IR does not tell, but VEX has just read these bytes. */
static JrJumpKind direct_kind(const Block *block)
{
    const UChar *code = (const UChar *)block->pc;
    if (JR_LINK_SIZE) {
        code += block->following - block->pc > 2 && (code[0] & 0xF0) == 0x40; /* REX */
        if (code[0] == 0xE8 || (code[0] == 0xFF && (code[1] & 0x38) == 0x10))
            return JR_JUMP_CALL;
        bool is_jump =
            code[0] == 0xE9 || code[0] == 0xEB || (code[0] == 0xFF && (code[1] & 0x38) == 0x20);
        return is_jump ? JR_JUMP_PLAIN : JR_JUMP_NONE;
    }
    uint32_t instruction = jr_load32(code);
    if ((instruction & 0xFC000000) == 0x94000000) /* bl */
        return JR_JUMP_CALL;
    bool is_jump = (instruction & 0xFC000000) == 0x14000000 || /* b */
                   (instruction & 0xFFFFFC1F) == 0xD61F0000;   /* br */
    return is_jump ? JR_JUMP_PLAIN : JR_JUMP_NONE;
}

/* ---- The calling convention ---- */

static void check_way_in(Block *block, JrJumpKind kind, IRExpr *target)
{
    Addr known = 0;
    IRExpr *guard = NULL;
    if (kind == JR_JUMP_RETURN ||
        (jr_ir_constant(target, &known) &&
         (kind != JR_JUMP_CALL || !VG_(jit_ask)(ask_is_generated, known, 0))) ||
        !VG_(jit_ask)(ask_is_plain, block->pc, 0))
        return;
    if (!known)
        guard = jr_ir_may_be_tracked(block->out, target);
    if (kind == JR_JUMP_CALL)
        JR_IR_HELPER(block->out, jr_abi_call, guard,
                     mkIRExprVec_2(target, jr_ir_word(block->following)));
    else
        JR_IR_HELPER(block->out, jr_abi_jump, guard, mkIRExprVec_2(target, jr_ir_word(block->pc)));
}

static IRExpr *is_not_zero(Block *block, IRExpr *word)
{
    return jr_ir_op(block->out, Iop_CmpNE64, word, jr_ir_word(0));
}

static void check_way_out(Block *block, JrJumpKind kind, IRExpr *target)
{
    Addr known = 0;
    if (jr_ir_constant(target, &known) && !VG_(jit_ask)(ask_is_plain, known, 0))
        return;
    IRExpr *pc = jr_ir_word(block->pc);
    if (kind != JR_JUMP_CALL) {
        IRExpr *place = add(block, mask(block, target, JR_ABI_SITES - 1), (UWord)jr_abi_sites);
        IRExpr *site =
            jr_ir_assign(block->out, IRExpr_Unop(Iop_8Uto64, load(block, Ity_I8, place)));
        JR_IR_HELPER(block->out, jr_abi_return, is_not_zero(block, site),
                     mkIRExprVec_2(target, pc));
    }
    if (kind != JR_JUMP_RETURN) {
        IRExpr *sp = add(block, jr_ir_get(block->out, JR_OFFSET_SP), JR_LINK_SIZE);
        JR_IR_HELPER(block->out, jr_abi_misaligned,
                     is_not_zero(block, mask(block, sp, JR_ABI_STACK_ALIGNMENT - 1)),
                     mkIRExprVec_3(target, pc, jr_ir_word(kind == JR_JUMP_CALL)));
    }
}

/* ---- The block ---- */

static void begin_instruction(Block *block, IRStmt *mark)
{
    Addr pc = mark->Ist.IMark.addr;
    bool has_jumped = pc != block->following;
    if (has_jumped && block->is_generated)
        note_in_history(block, direct_kind(block), jr_ir_word(pc));
    addStmtToIRSB(block->out, mark);
    if (has_jumped)
        block->is_generated = VG_(jit_ask)(ask_is_generated, pc, 0);
    block->pc = pc;
    block->following = pc + mark->Ist.IMark.len;
    if (!block->is_generated || !block->checks.stale)
        return;
    Addr retired = VG_(jit_ask)(ask_retired_range, pc, 0);
    if (retired && retired != block->retired)
        JR_IR_HELPER(block->out, jr_stale_run, NULL, mkIRExprVec_1(jr_ir_word(pc)));
    block->retired = retired;
}

static void end_block(Block *block, JrJumpKind kind, IRExpr *target)
{
    if (!block->is_generated) {
        if (block->checks.abi)
            check_way_in(block, kind, target);
        return;
    }
    bool is_direct = kind == JR_JUMP_PLAIN && target->tag == Iex_Const;
    note_latest(block, kind, target);
    note_in_history(block, is_direct ? direct_kind(block) : kind, target);
    if (block->checks.abi)
        check_way_out(block, kind, target);
}

IRSB *jr_transfers_instrument(IRSB *in, JrChecks checks)
{
    Block block = {.out = deepCopyIRSBExceptStmts(in), .checks = checks};
    for (Int i = 0; i < in->stmts_used; i++) {
        IRStmt *statement = in->stmts[i];
        if (statement->tag == Ist_IMark && statement->Ist.IMark.len > 0) {
            begin_instruction(&block, statement);
            continue;
        }
        /* An exit from a call is a shortcut that a tool has added. */
        if (statement->tag == Ist_Exit && statement->Ist.Exit.jk == Ijk_Boring &&
            block.is_generated && direct_kind(&block) != JR_JUMP_CALL)
            note_latest(&block, JR_JUMP_PLAIN, IRExpr_Const(statement->Ist.Exit.dst));
        addStmtToIRSB(block.out, statement);
    }
    if (block.pc && in->jumpkind == Ijk_Call)
        end_block(&block, JR_JUMP_CALL, in->next);
    else if (block.pc && in->jumpkind == Ijk_Ret)
        end_block(&block, JR_JUMP_RETURN, in->next);
    else if (block.pc && in->jumpkind == Ijk_Boring)
        end_block(&block, JR_JUMP_PLAIN, in->next);
    return block.out;
}
