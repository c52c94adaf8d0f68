/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The instrumentation of code mode. */
#include "jitreg/tool/code/stretches.h"

#include "jitreg/base/map.h"
#include "jitreg/tool/arch.h"
#include "jitreg/tool/code/counters.h"
#include "jitreg/tool/code/edges.h"
#include "jitreg/tool/code/instructions.h"
#include "jitreg/tool/code/naming.h"
#include "jitreg/tool/code/room.h"
#include "jitreg/tool/instrument/ir.h"
#include "jitreg/tool/instrument/shortcuts.h"
#include "jitreg/tool/options.h"
#include "jitreg/trace/code_items.h"

enum {
    STUB_TRANSLATIONS_MAX = 16
};

typedef struct {
    const IRSB *in;
    IRSB *out;
    Surroundings around;
    IRExpr *values; /* counters_now */
    /* The current instruction. */
    UInt id;
    Addr address;
    Addr following;
    Bool retries; /* going back to its own start does not finish it */
    /* The current stretch. Its code is added once its terms are known. */
    Int first;
    Addr start;
    UInt term_count;
    UInt settled;
    Bool can_fault;
} Walk;

static Term *terms;
static size_t term_capacity;

static void add_term(Walk *walk, TermKind kind, UInt id, Bool takes_back)
{
    ROOM_FOR(terms, term_capacity, walk->term_count);
    terms[walk->term_count++] = (Term){id, kind, takes_back};
}

static Bool may_leave_function(const Walk *walk, Addr target)
{
    return target < walk->around.region.start || target >= walk->around.region.end;
}

/* The terms for going from the current instruction to `target`. */
static void add_jump(Walk *walk, Addr target, Bool takes_back)
{
    if (target == walk->address && walk->retries) {
        add_term(walk, TERM_RAN, walk->id, !takes_back);
    } else if (target != walk->following) {
        if (instructions[walk->id].flags & JR_INSTRUCTION_BRANCH)
            add_term(walk, TERM_TAKEN, walk->id, takes_back);
        if (may_leave_function(walk, target))
            add_term(walk, TERM_EDGE, edges_find(walk->id, target, True), takes_back);
    }
}

static Bool is_division(const IRStmt *statement)
{
    if (statement->tag != Ist_WrTmp || statement->Ist.WrTmp.data->tag != Iex_Binop)
        return False;
    IROp op = statement->Ist.WrTmp.data->Iex.Binop.op;
    return op == Iop_DivModU64to32 || op == Iop_DivModS64to32 || op == Iop_DivModU128to64 ||
           op == Iop_DivModS128to64;
}

static Bool can_fault(const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_WrTmp:
        return statement->Ist.WrTmp.data->tag == Iex_Load || is_division(statement);
    case Ist_Store:
    case Ist_StoreG:
    case Ist_LoadG:
    case Ist_CAS:
    case Ist_LLSC:
    case Ist_Dirty:
        return True;
    default:
        return False;
    }
}

/* In ordinary code VEX keeps the instruction pointer true only for accesses to memory. The second
 * use of the result keeps the division from being moved past later instructions. */
static void copy_division(IRSB *out, IRStmt *statement, Addr address)
{
    IRExpr *result = IRExpr_RdTmp(statement->Ist.WrTmp.tmp);
    addStmtToIRSB(out, IRStmt_Put(ARCH_IP, ir_word(address)));
    addStmtToIRSB(out, statement);
    if (typeOfIRExpr(out->tyenv, result) == Ity_I128)
        result = ir_assign(out, Ity_I64, IRExpr_Unop(Iop_128to64, result));
    addStmtToIRSB(out, IRStmt_Put(RETURN_COUNT_OFFSET, result));
}

static void add_counter(Walk *walk)
{
    IRSB *out = walk->out;
    if (!walk->term_count && !walk->can_fault)
        return;
    UInt counter =
        walk->term_count ? counters_find(terms, walk->term_count, walk->settled, walk->start) : 0;
    /* The shadow stack's helpers may switch collection within the block. */
    if (!walk->values || options.tracks_calls)
        walk->values = ir_assign(out, Ity_I64, IRExpr_Get(COUNTERS_OFFSET, Ity_I64));
    IRExpr *values = walk->values;
    if (walk->can_fault)
        ir_store(out, values, ir_word(counter));
    if (!counter)
        return;
    /* Each access has an addition of its own, which then costs no instruction. */
    IRExpr *offset = ir_word(counter * sizeof(ULong));
    IRExpr *old = ir_load(out, Ity_I64, ir_binary(out, Ity_I64, Iop_Add64, values, offset));
    ir_store(out, ir_binary(out, Ity_I64, Iop_Add64, values, offset),
             ir_binary(out, Ity_I64, Iop_Add64, old, ir_word(1)));
}

/* Copies the stretch's statements, which end before `end`, and begins the next stretch. */
static void end_stretch(Walk *walk, Int end)
{
    Addr address = walk->start;
    IRStmt *const *statements = walk->in->stmts;
    if (walk->first < end && statements[walk->first]->tag == Ist_IMark)
        addStmtToIRSB(walk->out, statements[walk->first]);
    add_counter(walk);
    for (Int i = walk->first; i < end; i++) {
        if (statements[i]->tag == Ist_IMark)
            address = statements[i]->Ist.IMark.addr;
        if (is_division(statements[i]))
            copy_division(walk->out, statements[i], address);
        else if (i > walk->first || statements[i]->tag != Ist_IMark)
            addStmtToIRSB(walk->out, statements[i]);
    }
    walk->first = end;
    walk->start = walk->address;
    walk->term_count = walk->settled = 0;
    walk->can_fault = False;
}

static void on_instruction(Walk *walk, Addr address, UInt size)
{
    walk->address = address;
    walk->following = address + size;
    /* One that cannot be decoded has no size. */
    walk->id = size ? naming_find(&walk->around, address, VG_MIN(size, JR_INSTRUCTION_MAX)) : 0;
    if (!walk->id)
        return;
    const uint8_t *code = (const uint8_t *)address;
    walk->retries = arch_repeats(code, size);
    instructions[walk->id].flags |= (walk->retries ? JR_INSTRUCTION_REPEATS : 0) |
                                    (arch_is_branch(code, size) ? JR_INSTRUCTION_BRANCH : 0);
    add_term(walk, TERM_RAN, walk->id, False);
}

static void on_side_exit(Walk *walk, Int index)
{
    const IRStmt *exit = walk->in->stmts[index];
    Bool is_jump = walk->id && exit->Ist.Exit.jk == Ijk_Boring;
    if (is_jump)
        add_jump(walk, exit->Ist.Exit.dst->Ico.U64, False);
    end_stretch(walk, index + 1);
    if (is_jump)
        add_jump(walk, exit->Ist.Exit.dst->Ico.U64, True);
    walk->settled = walk->term_count;
}

static void add_indirect_jump(const Walk *walk)
{
    IRSB *out = walk->out;
    const Region *region = &walk->around.region;
    IRExpr *leaves = NULL;
    if (region->end > region->start)
        leaves = ir_binary(out, Ity_I1, Iop_CmpLE64U, ir_word(region->end - region->start),
                           ir_binary(out, Ity_I64, Iop_Sub64, out->next, ir_word(region->start)));
    ir_call(out, "count_jump", edges_count_jump, mkIRExprVec_2(ir_word(walk->id), out->next),
            leaves);
}

static void on_end(Walk *walk)
{
    IRExpr *next = walk->out->next;
    IRJumpKind kind = walk->id ? walk->in->jumpkind : Ijk_INVALID;
    Bool is_direct = next->tag == Iex_Const;
    Addr target = is_direct ? next->Iex.Const.con->Ico.U64 : 0;
    if (kind == Ijk_Call || kind == Ijk_Ret)
        instructions[walk->id].flags |=
            kind == Ijk_Call ? JR_INSTRUCTION_CALL : JR_INSTRUCTION_RETURN;
    if (is_direct && kind == Ijk_Call)
        add_term(walk, TERM_EDGE, edges_find(walk->id, target, False), False);
    else if (is_direct && kind == Ijk_Boring)
        add_jump(walk, target, False);
    end_stretch(walk, walk->in->stmts_used);
    if (!is_direct && kind == Ijk_Call)
        ir_call(walk->out, "count_call", edges_count_call, mkIRExprVec_2(ir_word(walk->id), next),
                NULL);
    else if (!is_direct && kind == Ijk_Boring)
        add_indirect_jump(walk);
}

/* Makes the jump of a linker's stub a direct one, which needs no helper. The block is translated
 * again when the stub's slot has changed, unless that keeps happening. */
static void fix_stub_target(IRSB *out, Addr stub)
{
    static JrMap translations; /* by the stub's address */
    UWord unused = 0;
    Addr slot = out->next->tag == Iex_Const ? 0 : arch_stub_slot(stub, &unused);
    Addr target = 0;
    uint64_t count = slot ? jr_map_get(&translations, stub) : 0;
    if (!slot || count == STUB_TRANSLATIONS_MAX || places_region(stub).kind != REGION_STUB ||
        !VG_(jit_read_guest)(&target, slot, sizeof target))
        return;
    jr_map_put(&translations, &jr_core_allocator, stub, count + 1);
    addStmtToIRSB(out, IRStmt_Put(offsetof(VexGuestArchState, guest_CMSTART), ir_word(stub)));
    addStmtToIRSB(out, IRStmt_Put(offsetof(VexGuestArchState, guest_CMLEN), ir_word(1)));
    IRExpr *differs =
        ir_binary(out, Ity_I1, Iop_CmpNE64, ir_load(out, Ity_I64, ir_word(slot)), ir_word(target));
    addStmtToIRSB(out, IRStmt_Exit(differs, Ijk_InvalICache, IRConst_U64(stub), ARCH_IP));
    out->next = ir_word(target);
}

IRSB *stretches_instrument(IRSB *in)
{
    Walk walk = {.in = in, .out = deepCopyIRSBExceptStmts(in)};
    /* What comes first checks whether the code has changed. */
    while (walk.first < in->stmts_used && in->stmts[walk.first]->tag != Ist_IMark)
        addStmtToIRSB(walk.out, in->stmts[walk.first++]);
    if (!options.tracks_calls && in->jumpkind == Ijk_Boring && walk.first < in->stmts_used)
        fix_stub_target(walk.out, in->stmts[walk.first]->Ist.IMark.addr);
    for (Int i = walk.first; i < in->stmts_used; i++) {
        const IRStmt *statement = in->stmts[i];
        walk.can_fault |= can_fault(statement);
        if (statement->tag == Ist_IMark)
            on_instruction(&walk, statement->Ist.IMark.addr, statement->Ist.IMark.len);
        else if (statement->tag == Ist_CAS)
            walk.retries = True;
        else if (statement->tag == Ist_Exit)
            on_side_exit(&walk, i);
    }
    on_end(&walk);
    return walk.out;
}
