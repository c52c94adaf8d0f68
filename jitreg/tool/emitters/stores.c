/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Works out where each stored value came from.
 *
 * A word that was loaded goes with its address, which costs no helper. Between blocks that address
 * is in the register's shadow, or 0 is. A vector goes with a lane that has the cells themselves,
 * since memmove holds vectors while it overwrites their source. Its register's shadow says whether
 * the lane is valid. */
#include "jitreg/tool/emitters/stores.h"

#include "jitreg/tool/arch.h"
#include "jitreg/tool/emitters/tracking.h"
#include "jitreg/tool/instrument/ir.h"

enum {
    SHADOW = 2 * sizeof(VexGuestArchState),
    WORD = sizeof(ULong),
    LOADS = 8, /* that are remembered */
    WORDS = sizeof(VexGuestArchState) / WORD,
};
_Static_assert(sizeof(VexGuestArchState) <= (size_t)TRACKING_REGISTERS * TRACKING_LANE,
               "each register has a lane");

/* What is known of a temporary. All zeros is nothing. */
typedef struct {
    /* A word's low `size` bytes were loaded from there. A vector's two say if each lane is valid.
     */
    IRExpr *from[2];
    UInt size;
    UInt lane;       /* a vector's first */
    Bool is_outside; /* `from` is a register's shadow, and may be 0 */
    Bool is_moved;   /* it is stored, or put into a register, as it is */
    Bool is_local;   /* the stack pointer plus a constant */
    /* It equals this temporary plus the offset. Itself, if there is no other. */
    IRTemp base;
    ULong offset;
} Value;

typedef struct {
    const IRExpr *address; /* NULL once it has been stored to */
    IRTemp base;           /* of the value */
} Load;

typedef struct {
    IRSB *out;
    Value *values;
    UInt lanes;
    Bool has_set_sp; /* in this instruction */
    /* The shadows of registers are written only where control leaves. */
    IRExpr *shadows[WORDS];
    Bool is_due[WORDS];
    Load loads[LOADS];
    UInt load_count;
    /* The latest store of a loaded word, for copies by way of a variable. */
    const IRExpr *kept_at;
    Value kept;
} Walk;

static const Value *value_of(const Walk *walk, const IRExpr *atom)
{
    static const Value nothing;
    return atom->tag == Iex_RdTmp ? &walk->values[atom->Iex.RdTmp.tmp] : &nothing;
}

static Bool is_same_place(const Walk *walk, const IRExpr *a, const IRExpr *b)
{
    if (!a || a->tag != Iex_RdTmp || b->tag != Iex_RdTmp)
        return a && eqIRAtom(a, b);
    return value_of(walk, a)->base == value_of(walk, b)->base &&
           value_of(walk, a)->offset == value_of(walk, b)->offset;
}

static UInt size_of(const Walk *walk, const IRExpr *value)
{
    IRType type = typeOfIRExpr(walk->out->tyenv, value);
    return type == Ity_I1 ? 0 : (UInt)sizeofIRType(type);
}

static Bool is_general_register(Int offset)
{
    return offset >= ARCH_FIRST_REGISTER && offset < ARCH_FIRST_REGISTER + ARCH_REGISTERS * WORD &&
           offset / WORD != ARCH_SP / WORD;
}

static Bool is_zero(const IRExpr *word)
{
    return word->tag == Iex_Const && !word->Iex.Const.con->Ico.U64;
}

static IRExpr *plus(Walk *walk, IRExpr *address, UInt offset)
{
    return offset ? ir_binary(walk->out, Ity_I64, Iop_Add64, address, ir_word(offset)) : address;
}

/* ---- Registers ---- */

static IRExpr *get_shadow(Walk *walk, UInt offset)
{
    IRExpr **known = &walk->shadows[offset / WORD];
    if (!*known)
        *known = ir_assign(walk->out, Ity_I64, IRExpr_Get((Int)(SHADOW + offset), Ity_I64));
    return *known;
}

static void set_shadow(Walk *walk, UInt offset, IRExpr *value)
{
    walk->shadows[offset / WORD] = value ? value : ir_word(0);
    walk->is_due[offset / WORD] = True;
}

/* No copy keeps a word in a register across a call. A stale address there continues no run. */
static void put_shadows(Walk *walk, IRJumpKind kind)
{
    for (Int i = 0; i < WORDS; i++) {
        if (!walk->is_due[i])
            continue;
        if ((kind != Ijk_Call && kind != Ijk_Ret) || !is_general_register(i * WORD))
            addStmtToIRSB(walk->out, IRStmt_Put(SHADOW + i * WORD, walk->shadows[i]));
        walk->is_due[i] = False;
    }
}

static void copy_lane(Walk *walk, UInt to, UInt from, IRExpr *is_valid)
{
    if (is_zero(is_valid))
        return;
    ir_call(walk->out, "copy_lane", tracking_copy_lane, mkIRExprVec_2(ir_word(to), ir_word(from)),
            is_valid->tag == Iex_Const
                ? NULL
                : ir_binary(walk->out, Ity_I1, Iop_CmpNE64, is_valid, ir_word(0)));
}

static void on_put(Walk *walk, UInt offset, const IRExpr *data)
{
    const Value *value = value_of(walk, data);
    UInt size = size_of(walk, data);
    if (offset == ARCH_SP && data->tag == Iex_RdTmp) {
        walk->values[data->Iex.RdTmp.tmp].is_local = True;
        walk->has_set_sp = True;
    } else if (is_general_register((Int)offset)) {
        set_shadow(walk, offset, offset % WORD ? NULL : value->from[0]);
    } else if (offset >= ARCH_FLOATS && offset < ARCH_FLOATS + ARCH_VECTOR_BYTES) {
        offset -= (offset - ARCH_FLOATS) % TRACKING_LANE;
        for (UInt i = 0; i * TRACKING_LANE < size; i++, offset += TRACKING_LANE) {
            IRExpr *is_valid = size >= TRACKING_LANE ? value->from[i] : NULL;
            set_shadow(walk, offset, is_valid);
            if (is_valid)
                copy_lane(walk, offset / TRACKING_LANE, value->lane + i, is_valid);
        }
    }
}

/* ---- Temporaries ---- */

/* For a load or a read of a register. */
static void fill_lanes(Walk *walk, Value *value, const IRExpr *source, UInt count)
{
    if (!value->is_moved || walk->lanes + count > TRACKING_LANES)
        return;
    value->lane = walk->lanes;
    for (UInt i = 0; i < count; i++, walk->lanes++) {
        if (source->tag == Iex_Load) {
            IRExpr *address = plus(walk, source->Iex.Load.addr, i * TRACKING_LANE);
            ir_call(walk->out, "load_lane", tracking_load_lane,
                    mkIRExprVec_2(ir_word(walk->lanes), address), NULL);
            value->from[i] = ir_word(1);
        } else {
            UInt offset = (UInt)source->Iex.Get.offset + i * TRACKING_LANE;
            value->from[i] = get_shadow(walk, offset);
            copy_lane(walk, walk->lanes, offset / TRACKING_LANE, value->from[i]);
        }
    }
}

static void take_source(Value *value, const Value *source, UInt size)
{
    value->from[0] = source->from[0];
    value->size = VG_MIN(source->size, size);
    value->is_outside = source->is_outside;
}

static Load *find_load(Walk *walk, const IRExpr *address)
{
    for (Load *load = walk->loads; load < walk->loads + LOADS; load++) {
        if (is_same_place(walk, load->address, address))
            return load;
    }
    return NULL;
}

static void on_load(Walk *walk, Value *value, IRExpr *address, UInt size)
{
    /* Code that is not optimised loads a pointer anew for each use. */
    const Load *earlier = find_load(walk, address);
    if (earlier)
        value->base = earlier->base;
    else
        walk->loads[walk->load_count++ % LOADS] = (Load){address, value->base};
    if (is_same_place(walk, walk->kept_at, address) && size <= walk->kept.size) {
        take_source(value, &walk->kept, size);
    } else {
        value->from[0] = address;
        value->size = size;
    }
}

static void on_get(Walk *walk, Value *value, Int offset, UInt size)
{
    value->is_local = offset == ARCH_SP;
    if (!is_general_register(offset) || offset % WORD || !value->is_moved)
        return;
    IRExpr *from = get_shadow(walk, (UInt)offset);
    value->from[0] = is_zero(from) ? NULL : from;
    value->size = size;
    value->is_outside = True;
}

/* Whether the result's low bytes are those of the operand. */
static Bool keeps_low_bytes(IROp op)
{
    switch (op) {
    case Iop_8Uto16:
    case Iop_8Uto32:
    case Iop_8Uto64:
    case Iop_16Uto32:
    case Iop_16Uto64:
    case Iop_32Uto64:
    case Iop_8Sto32:
    case Iop_8Sto64:
    case Iop_16Sto32:
    case Iop_16Sto64:
    case Iop_32Sto64:
    case Iop_16to8:
    case Iop_32to8:
    case Iop_32to16:
    case Iop_64to8:
    case Iop_64to16:
    case Iop_64to32:
    case Iop_V256toV128_0:
        return True;
    default:
        return False;
    }
}

/* The operand whose bytes the expression passes on, or NULL. */
static const IRExpr *passed_on(const IRExpr *data)
{
    if (data->tag == Iex_Unop &&
        (keeps_low_bytes(data->Iex.Unop.op) || data->Iex.Unop.op == Iop_V256toV128_1))
        return data->Iex.Unop.arg;
    return data->tag == Iex_RdTmp ? data : NULL;
}

static void on_passing(Walk *walk, Value *value, const IRExpr *data, UInt size)
{
    const Value *source = value_of(walk, passed_on(data));
    if (data->tag == Iex_RdTmp) {
        *value = *source;
        return;
    }
    UInt half = data->Iex.Unop.op == Iop_V256toV128_1;
    take_source(value, source, size);
    value->from[0] = source->from[half];
    value->lane = source->lane + half;
}

static void on_binary(Walk *walk, Value *value, const IRExpr *data)
{
    const IRExpr *left = data->Iex.Binop.arg1;
    const IRExpr *right = data->Iex.Binop.arg2;
    const Value *source = value_of(walk, left);
    IROp op = data->Iex.Binop.op;
    if ((op != Iop_Add64 && op != Iop_Sub64) || left->tag != Iex_RdTmp || right->tag != Iex_Const)
        return;
    ULong constant = right->Iex.Const.con->Ico.U64;
    value->base = source->base;
    value->offset = source->offset + (op == Iop_Add64 ? constant : -constant);
    value->is_local = source->is_local;
}

static void on_temporary(Walk *walk, Value *value, const IRExpr *data)
{
    UInt size = size_of(walk, data);
    if (passed_on(data))
        on_passing(walk, value, data, size);
    else if (data->tag == Iex_Binop)
        on_binary(walk, value, data);
    else if (size >= TRACKING_LANE && (data->tag == Iex_Load || data->tag == Iex_Get))
        fill_lanes(walk, value, data, size / TRACKING_LANE);
    else if (data->tag == Iex_Load)
        on_load(walk, value, data->Iex.Load.addr, size);
    else if (data->tag == Iex_Get)
        on_get(walk, value, data->Iex.Get.offset, size);
}

/* ---- Stores ---- */

static void store_vector(Walk *walk, IRExpr *address, const Value *value, UInt size)
{
    for (UInt i = 0; i < size / TRACKING_LANE; i++) {
        IRExpr *at = plus(walk, address, i * TRACKING_LANE);
        if (value->from[i])
            ir_call(walk->out, "store_lane", tracking_store_lane,
                    mkIRExprVec_3(at, ir_word(value->lane + i), value->from[i]), NULL);
        else
            ir_call(walk->out, "store", tracking_helpers(TRACKING_LANE)->store, mkIRExprVec_1(at),
                    NULL);
    }
}

static void store_word(Walk *walk, IRExpr *address, const Value *value, UInt size)
{
    const StoreHelpers *helpers = tracking_helpers(size);
    Bool is_local = value_of(walk, address)->is_local;
    Bool is_move = value->from[0] && size <= value->size && !(is_local && value->is_outside);
    Load *load = find_load(walk, address);
    if (load)
        load->address = NULL;
    /* Pushes save registers and return addresses. Cells that go stale so have the wrong values. */
    if (is_local && walk->has_set_sp && size == WORD)
        return;
    if (is_move || is_same_place(walk, walk->kept_at, address)) {
        walk->kept_at = is_move ? address : NULL;
        take_source(&walk->kept, value, size);
    }
    if (is_move)
        ir_call(walk->out, "move", helpers->move, mkIRExprVec_2(address, value->from[0]), NULL);
    else
        ir_call(walk->out, "store",
                is_local ? helpers->store_local
                : load   ? helpers->amend
                         : helpers->store,
                mkIRExprVec_1(address), NULL);
}

static void on_store(Walk *walk, IRExpr *address, const IRExpr *data)
{
    UInt size = size_of(walk, data);
    if (size >= TRACKING_LANE)
        store_vector(walk, address, value_of(walk, data), size);
    else
        store_word(walk, address, value_of(walk, data), size);
}

static void on_atomic(Walk *walk, IRExpr *address, UInt size, IRExpr *has_stored)
{
    ir_call(walk->out, "amend", tracking_helpers(size)->amend, mkIRExprVec_1(address), has_stored);
}

static void on_swap(Walk *walk, const IRCAS *swap)
{
    static const IROp equals[] = {Iop_CasCmpEQ8, Iop_CasCmpEQ16, Iop_CasCmpEQ32, Iop_CasCmpEQ64};
    UInt size = size_of(walk, swap->dataLo);
    on_atomic(walk, swap->addr, swap->dataHi ? 2 * size : size,
              ir_binary(walk->out, Ity_I1, equals[__builtin_ctz(size)], IRExpr_RdTmp(swap->oldLo),
                        swap->expdLo));
}

/* A masked store may be part of a copy, which is not followed. */
static void on_masked_store(Walk *walk, const IRStoreG *store)
{
    ir_call(walk->out, "disown", tracking_disown,
            mkIRExprVec_2(store->addr, ir_word(size_of(walk, store->data))), store->guard);
}

static void follow(Walk *walk, const IRStmt *statement)
{
    if (statement->tag == Ist_IMark)
        walk->has_set_sp = False;
    else if (statement->tag == Ist_WrTmp)
        on_temporary(walk, &walk->values[statement->Ist.WrTmp.tmp], statement->Ist.WrTmp.data);
    else if (statement->tag == Ist_Put)
        on_put(walk, (UInt)statement->Ist.Put.offset, statement->Ist.Put.data);
    else if (statement->tag == Ist_Store)
        on_store(walk, statement->Ist.Store.addr, statement->Ist.Store.data);
    else if (statement->tag == Ist_StoreG)
        on_masked_store(walk, statement->Ist.StoreG.details);
    else if (statement->tag == Ist_CAS)
        on_swap(walk, statement->Ist.CAS.details);
    else if (statement->tag == Ist_LLSC && statement->Ist.LLSC.storedata)
        on_atomic(walk, statement->Ist.LLSC.addr, size_of(walk, statement->Ist.LLSC.storedata),
                  IRExpr_RdTmp(statement->Ist.LLSC.result));
}

static void find_moved(Value *values, const IRSB *in)
{
    for (Int i = in->stmts_used; i--;) {
        const IRStmt *statement = in->stmts[i];
        const IRExpr *moved = NULL;
        if (statement->tag == Ist_Store)
            moved = statement->Ist.Store.data;
        else if (statement->tag == Ist_Put)
            moved = statement->Ist.Put.data;
        else if (statement->tag == Ist_WrTmp && values[statement->Ist.WrTmp.tmp].is_moved)
            moved = passed_on(statement->Ist.WrTmp.data);
        if (moved && moved->tag == Iex_RdTmp)
            values[moved->Iex.RdTmp.tmp].is_moved = True;
    }
}

IRSB *stores_instrument(IRSB *in)
{
    IRTemp count = (IRTemp)in->tyenv->types_used;
    Walk walk = {.out = deepCopyIRSBExceptStmts(in), .lanes = TRACKING_REGISTERS};
    walk.values = LibVEX_Alloc((count + 1) * sizeof(Value));
    for (IRTemp i = 0; i < count; i++)
        walk.values[i] = (Value){.base = i};
    find_moved(walk.values, in);
    for (Int i = 0; i < in->stmts_used; i++) {
        if (in->stmts[i]->tag == Ist_Exit)
            put_shadows(&walk, Ijk_Boring);
        addStmtToIRSB(walk.out, in->stmts[i]);
        follow(&walk, in->stmts[i]);
    }
    put_shadows(&walk, in->jumpkind);
    return walk.out;
}
