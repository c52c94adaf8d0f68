/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows the stack and frame pointers through a block, to see tracked code make room on the stack,
 * build a frame record, or pivot: load the stack pointer from elsewhere. */
#include "jitreg/core/unwind/tracking_block.h"

#include "pub_core_libcbase.h"

static TrackValue track_value(const Track *track, const IRExpr *value)
{
    if (value->tag == Iex_Get && value->Iex.Get.ty == Ity_I64) {
        if (value->Iex.Get.offset == JR_OFFSET_SP)
            return track->sp;
        return (TrackValue){.from = value->Iex.Get.offset == JR_OFFSET_FP ? FROM_FP : FROM_UNKNOWN};
    }
    if (value->tag != Iex_Binop)
        return track_atom(track, value);
    IROp op = value->Iex.Binop.op;
    TrackValue left = track_atom(track, value->Iex.Binop.arg1);
    Addr amount = 0;
    if (op != Iop_Add64 && op != Iop_Sub64 && op != Iop_And64)
        return (TrackValue){0};
    if (op != Iop_And64 && jr_ir_constant(value->Iex.Binop.arg2, &amount)) {
        Addr fall = op == Iop_Sub64 ? amount : -amount;
        Long room = fall <= JR_CALLS_FRAME_MAX ? left.room + (Long)fall : 0;
        Addr fall_in_row = fall + (left.row == track->row ? left.fall_in_row : 0);
        return (TrackValue){left.from, (Long)(left.offset - fall), room, track->row, fall_in_row};
    }
    /* Plain code adds to the stack pointer when it lands an exception. */
    bool may_lower = (left.from == FROM_SP || left.from == FROM_SP_LOWERED) &&
                     (op != Iop_Add64 || !track->is_plain);
    return (TrackValue){.from = may_lower ? FROM_SP_LOWERED : FROM_UNKNOWN};
}

/* Distances are counted from the new stack pointer from now on. */
static void track_rebase(Track *track)
{
    for (Int i = 0; i < track->value_count; i++) {
        if (track->values[i].from == FROM_SP)
            track->values[i].from = FROM_UNKNOWN;
    }
    track->last_store = track->call = track->record = (TrackValue){0};
}

void jr_tracking_report_pivot(Track *track, IRExpr *sp)
{
    IRExpr *old = track->sp_before_pivot;
    if (!old || track->is_plain)
        return;
    sp = sp ? sp : jr_ir_get(track->out, JR_OFFSET_SP);
    IRExpr *far = jr_ir_op(track->out, Iop_CmpLT64U, jr_ir_word(JR_CALLS_NEAR),
                           jr_ir_op(track->out, Iop_Sub64, sp, old));
    JR_IR_HELPER(track->out, jr_tracked_pivot, far, mkIRExprVec_2(old, sp));
    track->sp_before_pivot = NULL;
}

/* Whether the instruction that holds statement `i` stores to `address`. */
static bool track_stores_to(const IRSB *in, Int i, const IRExpr *address)
{
    while (in->stmts[i - 1]->tag != Ist_IMark)
        i--;
    for (; i < in->stmts_used && in->stmts[i]->tag != Ist_IMark; i++) {
        if (in->stmts[i]->tag == Ist_Store && eqIRAtom(in->stmts[i]->Ist.Store.addr, address))
            return true;
    }
    return false;
}

static void track_wipe(Track *track, IRExpr *sp, IRExpr *top)
{
    if (JR_LINK_SIZE)
        JR_IR_HELPER(track->out, jr_tracked_room, NULL, mkIRExprVec_2(sp, top));
    else
        JR_IR_HELPER(track->out, jr_tracked_room_with_link, NULL,
                     mkIRExprVec_3(sp, top, jr_ir_get(track->out, JR_OFFSET_LR)));
}

/* Tracked code lowers the stack pointer to `sp` in statement `i`, by `room` bytes. */
static void track_make_room(Track *track, const IRSB *in, Int i, IRExpr *sp, Long room)
{
    IRExpr *top = jr_ir_op(track->out, Iop_Add64, sp, jr_ir_word((UWord)room));
    jr_tracking_report_pivot(track, top);
    bool is_push = room == JR_LINK_SIZE && track_stores_to(in, i, sp);
    if (!is_push)
        track_wipe(track, sp, top);
}

static void track_set_sp(Track *track, const IRSB *in, Int i, IRExpr *sp)
{
    TrackValue value = track_atom(track, sp);
    Long room = value.room;
    if (value.from == FROM_SP) {
        room = VG_MAX(room, (Long)((Addr)track->sp.offset - (Addr)value.offset));
    } else if (value.from == FROM_SP_LOWERED && !track->is_plain) {
        jr_tracking_report_pivot(track, NULL);
        track_wipe(track, sp, jr_ir_get(track->out, JR_OFFSET_SP));
    } else if (!track->sp_before_pivot && (value.from == FROM_UNKNOWN || !track->is_plain)) {
        track->sp_before_pivot = jr_ir_get(track->out, JR_OFFSET_SP);
    }
    if (room > 0 && !track->is_plain)
        track_make_room(track, in, i, sp, room);
    if (value.from != FROM_SP) {
        track_rebase(track);
        value = (TrackValue){.from = FROM_SP};
    }
    value.room = 0;
    track->sp = value;
    if (sp->tag == Iex_RdTmp)
        track->values[sp->Iex.RdTmp.tmp] = track->sp;
}

static void track_set_fp(Track *track, IRExpr *fp)
{
    TrackValue upper = {.from = track->record.from, .offset = track->record.offset + 8};
    if (!track->is_plain && track_same_place(track_atom(track, fp), track->record) &&
        !track_same_place(upper, track->call))
        JR_IR_HELPER(track->out, jr_tracked_record, NULL, mkIRExprVec_2(fp, track->saved_fp));
    track->fp = fp;
    track->call = (TrackValue){0};
}

static void track_store(Track *track, const IRExpr *address, IRExpr *data)
{
    TrackValue place = track_atom(track, address);
    TrackValue value = track_atom(track, data);
    if (place.from != FROM_SP)
        return;
    track->last_store = place;
    if (track_same_place(place, track->call))
        track->call = (TrackValue){0};
    if (track->fp ? eqIRAtom(data, track->fp) : value.from == FROM_FP && value.offset == 0) {
        track->record = place;
        track->saved_fp = data;
    }
}

void jr_tracking_follow_stack(Track *track, const IRSB *in, Int i)
{
    const IRStmt *statement = in->stmts[i];
    if (statement->tag == Ist_WrTmp) {
        track->values[statement->Ist.WrTmp.tmp] = track_value(track, statement->Ist.WrTmp.data);
    } else if (statement->tag == Ist_Store) {
        track_store(track, statement->Ist.Store.addr, statement->Ist.Store.data);
    } else if (statement->tag == Ist_Put &&
               typeOfIRExpr(in->tyenv, statement->Ist.Put.data) == Ity_I64) {
        if (statement->Ist.Put.offset == JR_OFFSET_SP)
            track_set_sp(track, in, i, statement->Ist.Put.data);
        else if (statement->Ist.Put.offset == JR_OFFSET_FP)
            track_set_fp(track, statement->Ist.Put.data);
    }
}
