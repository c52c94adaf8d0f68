/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds the helpers to a block, only where control can leave its function. */
#include "jitreg/tool/instrument/instrument.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_options.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/instrument/instrument_block.h"
#include "jitreg/tool/options.h"

/* In code without names, a conditional jump shorter than this is taken to stay in its function.
 * Recording those would cost an event for nearly every branch. */
enum {
    NEAR_BRANCH = 4096
};

static const Helpers *quick_helpers;
static const Helpers *helpers; /* NULL if calls are not tracked */
static Bool counting;
static const BlockCounter *counter;
static Bool keeps_site;
static IRSB *(*own_count)(IRSB *in);

void instrument_count_with(IRSB *(*count)(IRSB *in))
{
    own_count = count;
}

void instrument_start(const Helpers *quick, const BlockCounter *by_block, Bool keeps_return_site)
{
    quick_helpers = options.is_filtered || patterns_given ? NULL : quick;
    counting = options.clock == JR_CLOCK_INSTR && !own_count;
    counter = by_block;
    keeps_site = keeps_return_site;
    if (!counter && !own_count)
        VG_(jit_has_repeatable_translations)();
    /* Chasing would hide direct calls, and count instructions that were only speculated. */
    VG_(clo_vex_control).guest_chase = False;
}

/* Quick helpers read the processor's counter, without asking whether the guest has made it trap. */
static UWord choose_helpers(UWord unused, UWord also_unused)
{
    (void)unused, (void)also_unused;
    if (!options.tracks_calls)
        return 0;
    return (UWord)(quick_helpers && (counting || !trace_clock.asks_kernel) ? quick_helpers
                                                                           : &general_helpers);
}

static void add_to_clock(Block *block, IRExpr *amount)
{
    IRSB *out = block->out;
    IRExpr *clock = ir_word((UWord)&trace_clock.instructions);
    if (counter)
        counter->add(out, block->index, amount);
    else
        ir_store(out, clock,
                 ir_binary(out, Ity_I64, Iop_Add64, ir_load(out, Ity_I64, clock), amount));
}

static void count_so_far(Block *block)
{
    if (counting && block->uncounted)
        add_to_clock(block, ir_word(block->uncounted));
    block->uncounted = 0;
}

static Bool may_leave_function(const Block *block, Addr target, Bool is_conditional)
{
    const Region *from = &block->region;
    /* A jump to its own entry is a loop, unless the function has just given up its frame. */
    if (target >= from->start && target < from->end)
        return target == from->entry && is_compiled_function(from) && block->sp && !is_conditional;
    Region to = asked_region(target);
    if (from->kind == REGION_UNNAMED && to.kind == REGION_UNNAMED) {
        Bool is_near = target - block->address + NEAR_BRANCH <= (Addr)2 * NEAR_BRANCH;
        Bool is_in_block = target >= block->extents->base[0] && target <= block->address;
        return !is_in_block && !(is_conditional && is_near);
    }
    Bool no_transition = to.kind == REGION_STUB || to.kind == REGION_OPAQUE;
    return !(no_transition && asked_is_fixed(block->address, target));
}

static void add_direct_jump(Block *block, Addr target, IRExpr *guard, Bool is_conditional)
{
    if (helpers && may_leave_function(block, target, is_conditional))
        ir_call(block->out, "jump", helpers->jump,
                mkIRExprVec_2(stack_pointer(block), ir_word(target)), guard);
}

static void add_indirect_jump(Block *block, IRExpr *target)
{
    IRExpr *leaves = NULL;
    const Region *region = &block->region;
    if (region->end > region->start) {
        Addr start = region->start + is_compiled_function(region);
        IRExpr *offset =
            ir_assign(block->out, Ity_I64, IRExpr_Binop(Iop_Sub64, target, ir_word(start)));
        leaves = ir_assign(block->out, Ity_I1,
                           IRExpr_Binop(Iop_CmpLE64U, ir_word(region->end - start), offset));
    }
    ir_call(block->out, "jump", helpers->jump, mkIRExprVec_2(stack_pointer(block), target), leaves);
}

static void on_instruction(Block *block, const IRStmt *mark)
{
    Addr address = mark->Ist.IMark.addr;
    block->uncounted += block->repeats && address != block->address;
    if (helpers && !block->address) {
        block->region = asked_region(address);
    } else if (helpers && address != block->address &&
               (address < block->region.start || address >= block->region.end)) {
        /* Code may run on into the next function without a jump. */
        Region next = asked_region(address);
        Bool is_function = next.kind != REGION_STUB && next.kind != REGION_OPAQUE;
        if (is_function && !(next.kind == REGION_UNNAMED && block->region.kind == next.kind)) {
            count_so_far(block);
            ir_call(block->out, "jump", asked_has_values(address) ? helper_run_on : helpers->jump,
                    mkIRExprVec_2(stack_pointer(block), ir_word(address)), NULL);
        }
        block->region = next;
    }
    block->address = address;
    block->following = address + mark->Ist.IMark.len;
    block->repeats = counting && mark->Ist.IMark.len &&
                     arch_repeats((const uint8_t *)address, mark->Ist.IMark.len);
    block->uncounted += !block->repeats;
}

static Bool is_local(const Block *block, const IRExpr *value)
{
    if (value->tag == Iex_Get)
        return value->Iex.Get.offset == ARCH_SP || value->Iex.Get.offset == ARCH_FP;
    if (value->tag == Iex_RdTmp)
        return block->is_local[value->Iex.RdTmp.tmp];
    if (value->tag != Iex_Binop)
        return False;
    IROp op = value->Iex.Binop.op;
    const IRExpr *left = value->Iex.Binop.arg1;
    return (op == Iop_Add64 || op == Iop_Sub64 || op == Iop_And64) && left->tag == Iex_RdTmp &&
           block->is_local[left->Iex.RdTmp.tmp];
}

static Bool is_shift(const Block *block, const IRExpr *value)
{
    if (value->tag == Iex_RdTmp)
        return block->is_shift[value->Iex.RdTmp.tmp];
    if (value->tag != Iex_Binop || !is_local(block, value))
        return False;
    if (value->Iex.Binop.arg2->tag == Iex_Const)
        return block->is_shift[value->Iex.Binop.arg1->Iex.RdTmp.tmp];
    return value->Iex.Binop.op == Iop_Add64;
}

static void on_stack_pointer(Block *block, IRExpr *value)
{
    if (helpers && is_shift(block, value) && block->out->jumpkind == Ijk_Call &&
        is_compiled_function(&block->region))
        ir_call(block->out, "shift", helper_shift, mkIRExprVec_1(stack_pointer(block)), NULL);
    if (helpers && !is_local(block, value))
        ir_call(block->out, "pivot", helper_pivot, mkIRExprVec_2(stack_pointer(block), value),
                NULL);
    if (value->tag == Iex_RdTmp)
        block->is_local[value->Iex.RdTmp.tmp] = True;
    block->sp = value;
}

static void on_side_exit(Block *block, const IRStmt *exit)
{
    Addr target = exit->Ist.Exit.dst->Ico.U64;
    IRExpr *guard = exit->Ist.Exit.guard;
    /* Valgrind goes on with the next instruction after warning of an odd floating-point mode. */
    if (exit->Ist.Exit.jk == Ijk_EmWarn)
        count_so_far(block);
    /* The others are rare: faults, and the check for code that has changed. */
    if (exit->Ist.Exit.jk != Ijk_Boring || !block->address)
        return;
    count_so_far(block);
    if (block->repeats && target != block->address)
        add_to_clock(block, ir_assign(block->out, Ity_I64, IRExpr_Unop(Iop_1Uto64, guard)));
    add_direct_jump(block, target, guard, True);
}

static void on_end(Block *block, IRExpr *target, IRJumpKind kind, Bool is_conditional)
{
    Bool is_direct = target->tag == Iex_Const;
    Addr known = is_direct ? target->Iex.Const.con->Ico.U64 : 0;
    block->uncounted += block->repeats && known != block->address;
    if (counter)
        count_so_far(block);
    if (!helpers)
        return;
    /* A call of the next instruction only fetches its address, unless a function starts there. */
    if (kind == Ijk_Call && known == block->following && !may_leave_function(block, known, True)) {
        count_so_far(block);
    } else if (kind == Ijk_Call || kind == Ijk_NoRedir) {
        instrument_call(block, helpers);
    } else if (kind == Ijk_Ret) {
        instrument_return(block, helpers, counting, keeps_site);
    } else {
        count_so_far(block);
        if (kind == Ijk_Boring && is_direct)
            add_direct_jump(block, known, NULL, is_conditional);
        else if (kind == Ijk_Boring)
            add_indirect_jump(block, target);
    }
}

IRSB *instrument_block(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                       const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                       IRType host_word)
{
    (void)closure, (void)layout, (void)host, (void)guest_word, (void)host_word;
    helpers = (const Helpers *)VG_(jit_ask)(choose_helpers, 0, 0);
    in = own_count ? own_count(in) : in;
    if (own_count && !helpers)
        return in;
    SizeT temporaries = (SizeT)in->tyenv->types_used + 1;
    Block block = {.out = deepCopyIRSBExceptStmts(in), .is_local = LibVEX_Alloc(temporaries)};
    block.extents = extents;
    jr_zero(block.is_local, temporaries);
    block.is_shift = LibVEX_Alloc(temporaries);
    jr_zero(block.is_shift, temporaries);
    if (counter)
        block.index = counter->find(extents->base[0], extents->len[0]);
    Bool is_conditional = False;
    for (Int i = 0; i < in->stmts_used; i++) {
        IRStmt *statement = in->stmts[i];
        if (statement->tag == Ist_IMark) {
            on_instruction(&block, statement);
            is_conditional = False;
        } else if (statement->tag == Ist_WrTmp) {
            block.is_local[statement->Ist.WrTmp.tmp] = is_local(&block, statement->Ist.WrTmp.data);
            block.is_shift[statement->Ist.WrTmp.tmp] = is_shift(&block, statement->Ist.WrTmp.data);
        } else if (statement->tag == Ist_Put && statement->Ist.Put.offset == ARCH_SP &&
                   typeOfIRExpr(in->tyenv, statement->Ist.Put.data) == Ity_I64) {
            on_stack_pointer(&block, statement->Ist.Put.data);
        } else if (statement->tag == Ist_Exit) {
            on_side_exit(&block, statement);
            is_conditional |= statement->Ist.Exit.jk == Ijk_Boring;
        } else if (statement->tag == Ist_AbiHint && helpers && helpers->shortcuts) {
            /* Valgrind would pair host calls and returns too, and upset the shortcuts' pairs. */
            continue;
        }
        addStmtToIRSB(block.out, statement);
    }
    if (block.address)
        on_end(&block, in->next, in->jumpkind, is_conditional);
    return block.out;
}
