/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds the helpers that track calls to a block, after the tool has had its turn.
 *
 * Tracked code gets them at calls and wherever it makes room on the stack. Plain code gets them
 * only where control may pass to tracked code. */
#include "jitreg/core/unwind/tracking_block.h"

#include "jitreg/core/host/care.h"
#include "jitreg/core/host/questions.h"
#include "jitreg/core/pub_core_jit.h"

static UWord track_is_plain_target(UWord target, UWord unused)
{
    (void)unused;
    return jr_code_kind_of_target(target) == JR_CODE_PLAIN;
}

/* Tells the translation cache what the lookups for single instructions will find. */
static void track_ask_for_rows(const IRSB *in)
{
    Addr start = 0;
    Addr end = 0;
    for (Int i = 0; i < in->stmts_used; i++) {
        const IRStmt *mark = in->stmts[i];
        if (mark->tag != Ist_IMark || mark->Ist.IMark.addr - start < end - start)
            continue;
        if (mark->Ist.IMark.addr != end && start)
            VG_(jit_ask)(jr_code_digest, start, end - start);
        start = mark->Ist.IMark.addr == end ? start : mark->Ist.IMark.addr;
        end = mark->Ist.IMark.addr + mark->Ist.IMark.len;
    }
    if (start)
        VG_(jit_ask)(jr_code_digest, start, end - start);
}

/* False if plain code needs no helper on its way to `target`. Otherwise narrows `*guard`. */
static bool track_may_enter(Track *track, IRExpr *target, IRExpr **guard)
{
    Addr known = 0;
    if (jr_ir_constant(target, &known))
        return !VG_(jit_ask)(track_is_plain_target, known, 0);
    *guard = jr_ir_may_be_tracked(track->out, target);
    return true;
}

static void track_call(Track *track, IRExpr *target)
{
    Addr known = 0;
    IRExpr *guard = NULL;
    /* A call of the next instruction only fetches its address. */
    if (jr_ir_constant(target, &known) && known == track->following)
        return;
    jr_tracking_report_pivot(track, NULL);
    if (track->is_plain && !track_may_enter(track, target, &guard))
        return;
    IRExpr *sp = jr_ir_get(track->out, JR_OFFSET_SP);
    IRExpr *fp = jr_ir_get(track->out, JR_OFFSET_FP);
    IRExpr *back = jr_ir_word(track->following);
    if (guard)
        JR_IR_HELPER(track->out, jr_tracked_plain_call, guard, mkIRExprVec_4(target, sp, back, fp));
    else
        JR_IR_HELPER(track->out, jr_tracked_call, NULL, mkIRExprVec_3(sp, back, fp));
}

/* LuaJIT's interpreter makes room before it jumps, and its unwind data does not say so. */
static IRExpr *track_described_sp(Track *track, IRExpr *sp, IRExpr *guard)
{
    Long room = (Long)track->sp.fall_in_row;
    if (track->sp.row != track->row || room <= 0)
        return sp;
    IRExpr *described = jr_ir_op(track->out, Iop_Add64, sp, jr_ir_word((UWord)room));
    JR_IR_HELPER(track->out, jr_tracked_room, guard, mkIRExprVec_2(sp, described));
    return described;
}

static void track_jump(Track *track, IRExpr *target, IRExpr *guard)
{
    jr_tracking_report_pivot(track, NULL);
    if (!track->is_plain || !track_may_enter(track, target, &guard))
        return;
    IRExpr *sp = jr_ir_get(track->out, JR_OFFSET_SP);
    if (track->sp_before_pivot) {
        JR_IR_HELPER(track->out, jr_tracked_plain_pivot, guard,
                     mkIRExprVec_3(target, sp, track->sp_before_pivot));
        return;
    }
    sp = track_described_sp(track, sp, guard);
    JR_IR_HELPER(track->out, jr_tracked_plain_jump, guard,
                 mkIRExprVec_5(target, sp, jr_ir_word(track->pc),
                               jr_ir_get(track->out, JR_OFFSET_FP),
                               jr_ir_get(track->out, JR_OFFSET_LR)));
}

static void track_return(Track *track, IRExpr *target)
{
    TrackValue link = {.from = FROM_SP, .offset = track->sp.offset - JR_LINK_SIZE};
    IRExpr *guard = NULL;
    if (!track->is_plain || track->sp_before_pivot)
        track_jump(track, target, NULL);
    else if (JR_LINK_SIZE && track_same_place(track->last_store, link) &&
             track_may_enter(track, target, &guard))
        JR_IR_HELPER(track->out, jr_tracked_forged_return, guard,
                     mkIRExprVec_3(target, jr_ir_get(track->out, JR_OFFSET_SP),
                                   jr_ir_get(track->out, JR_OFFSET_FP)));
}

/* The address of the instruction that follows statement `i` in this block, or 0. */
static Addr track_next_instruction(const IRSB *in, Int i)
{
    while (++i < in->stmts_used) {
        if (in->stmts[i]->tag == Ist_IMark)
            return in->stmts[i]->Ist.IMark.addr;
    }
    return 0;
}

static void track_instruction(Track *track, const IRSB *in, Int i)
{
    bool is_first = !track->pc;
    track->pc = in->stmts[i]->Ist.IMark.addr;
    track->following = track->pc + in->stmts[i]->Ist.IMark.len;
    track->row = jr_code_row(track->pc);
    track->is_plain = track->row != 0;
    if (is_first && !track->is_plain && jr_arch_follows_call(track->pc))
        JR_IR_HELPER(track->out, jr_tracked_return, NULL,
                     mkIRExprVec_2(jr_ir_get(track->out, JR_OFFSET_SP), jr_ir_word(track->pc)));
    /* Unwind data can end in mid-function, and describes only the state before an instruction. */
    if (track->is_plain && track_next_instruction(in, i) == track->following &&
        jr_code_kind_at(track->following) != JR_CODE_PLAIN)
        track_jump(track, jr_ir_word(track->following), NULL);
}

/* What must come before statement `i`. */
static void track_statement(Track *track, const IRSB *in, Int i)
{
    const IRStmt *statement = in->stmts[i];
    jr_tracking_follow_stack(track, in, i);
    Addr data = 0;
    if (statement->tag == Ist_Store && jr_ir_constant(statement->Ist.Store.data, &data) &&
        data == track->following &&
        track_same_place(track_atom(track, statement->Ist.Store.addr), track->sp)) {
        /* All that is left of a call that VEX has chased. */
        Addr next = track_next_instruction(in, i);
        if (next && next != track->following) {
            track_call(track, jr_ir_word(next));
            track->call = track->is_plain ? (TrackValue){0} : track->sp;
        }
    } else if (statement->tag == Ist_Exit && statement->Ist.Exit.jk == Ijk_Boring) {
        track_jump(track, IRExpr_Const(statement->Ist.Exit.dst), statement->Ist.Exit.guard);
    }
}

/* Where faults are precise, a push stores before it moves the stack pointer. Gives the statement
 * that moves it if `i` is such a store, and otherwise 0. */
static Int track_end_of_push(const IRSB *in, Int i)
{
    const IRStmt *store = in->stmts[i];
    while (store->tag == Ist_Store && ++i < in->stmts_used && in->stmts[i]->tag != Ist_IMark) {
        const IRStmt *put = in->stmts[i];
        if (put->tag == Ist_Put && put->Ist.Put.offset == JR_OFFSET_SP &&
            eqIRAtom(put->Ist.Put.data, store->Ist.Store.addr))
            return i;
    }
    return 0;
}

IRSB *VG_(jit_track_calls)(IRSB *in)
{
    Track track = {.out = deepCopyIRSBExceptStmts(in),
                   .value_count = in->tyenv->types_used,
                   .sp = {.from = FROM_SP}};
    SizeT size = ((SizeT)track.value_count + 1) * sizeof(TrackValue);
    track.values = LibVEX_Alloc(size);
    jr_zero(track.values, size);
    if (jr_questions_are_heard())
        track_ask_for_rows(in);
    Int push = 0;
    Int end_of_push = 0;
    for (Int i = 0; i < in->stmts_used; i++) {
        if (track.pc && track_end_of_push(in, i))
            end_of_push = track_end_of_push(in, push = i);
        else if (track.pc)
            track_statement(&track, in, i);
        addStmtToIRSB(track.out, in->stmts[i]);
        if (push && i == end_of_push)
            track_statement(&track, in, push);
        if (in->stmts[i]->tag == Ist_IMark)
            track_instruction(&track, in, i);
    }
    if (in->jumpkind == Ijk_Call || in->jumpkind == Ijk_NoRedir)
        track_call(&track, in->next);
    else if (in->jumpkind == Ijk_Ret)
        track_return(&track, in->next);
    else if (in->jumpkind == Ijk_Boring)
        track_jump(&track, in->next, NULL);
    else
        jr_tracking_report_pivot(&track, NULL);
    return track.out;
}

/* Registers are exact only at a block's end, which is where plain code must enter tracked code.
 * The first generated code must begin a block too, or it would go unnoticed. */
Bool VG_(jit_may_chase)(Addr start, Addr target)
{
    if (VG_(jit_awaits_code) &&jr_care_is_due(target))
        return False;
    if (!VG_(jit_tracks_calls))
        return True;
    if (jr_code_kind_at(start) != JR_CODE_PLAIN)
        return jr_arch_may_chase(start);
    return jr_code_kind_at(target) == JR_CODE_PLAIN;
}
