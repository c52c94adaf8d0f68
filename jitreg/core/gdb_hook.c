/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Noticing calls of __jit_debug_register_code, where GDB would put a breakpoint; and in the
 * same way, those of __register_frame and __deregister_frame.
 *
 * The hook always starts a block of its own, which first leaves for the scheduler: reading the list
 * discards translations, and that cannot be done from within one. */
#include "jitreg/core/glue.h"

#include "pub_core_debuginfo.h"
#include "pub_core_libcbase.h"
#include "pub_core_machine.h"
#include "pub_core_threadstate.h"
#include "pub_core_tooliface.h"

#include "jitreg/base/bytes.h"
#include "jitreg/core/tables.h"

/* In `hook_objects`, in place of a descriptor. */
enum {
    HOOK_REGISTER_FRAME = 2,
    HOOK_DEREGISTER_FRAME = 3
};

static JrMap hook_objects;   /* each hook's address, to the descriptor in its object or else 1 */
static JrMap hook_returning; /* threads that have been to the scheduler, and may now pass */
static Addr hook_called;

static bool hook_is_named(const HChar *wanted, const HChar *name, const HChar **aliases)
{
    while (!VG_STREQ(name, wanted)) {
        if (!aliases || !*aliases)
            return false;
        name = *aliases++;
    }
    return true;
}

void VG_(jit_notify_new_DebugInfo)(const DebugInfo *di)
{
    Addr hook = 0;
    Addr descriptor = 0;
    Int count = jr_core_enabled() ? VG_(DebugInfo_syms_howmany)(di) : 0;
    for (Int i = 0; i < count; i++) {
        SymAVMAs where;
        const HChar *name = NULL;
        const HChar **aliases = NULL;
        Bool is_text = False;
        VG_(DebugInfo_syms_getidx)(di, i, &where, NULL, &name, &aliases, &is_text, NULL, NULL);
        if (hook_is_named(is_text ? "__jit_debug_register_code" : "__jit_debug_descriptor", name,
                          aliases))
            *(is_text ? &hook : &descriptor) = where.main;
        else if (is_text && hook_is_named("__register_frame", name, aliases))
            jr_map_put(&hook_objects, &jr_core_allocator, where.main, HOOK_REGISTER_FRAME);
        else if (is_text && hook_is_named("__deregister_frame", name, aliases))
            jr_map_put(&hook_objects, &jr_core_allocator, where.main, HOOK_DEREGISTER_FRAME);
    }
    if (!jr_core_source_enabled(JR_SOURCE_GDB))
        return;
    if (descriptor)
        jr_core_gdb_add_list(descriptor);
    if (hook)
        jr_map_put(&hook_objects, &jr_core_allocator, hook, descriptor ? descriptor : 1);
}

void jr_core_gdb_unmapped(Addr start, Addr end)
{
    for (SizeT i = 0; i < hook_objects.capacity; i++) {
        const JrMapSlot *slot = &hook_objects.slots[i];
        /* A removal may pull another hook into this slot. */
        while (slot->value && start <= slot->key && slot->key < end)
            jr_map_remove(&hook_objects, slot->key);
    }
    jr_core_gdb_drop_lists(start, end);
}

Bool VG_(jit_is_hook)(Addr a)
{
    return jr_map_get(&hook_objects, a) != 0;
}

static UWord hook_must_leave(Addr hook)
{
    ThreadId tid = VG_(get_running_tid)();
    if (jr_map_remove(&hook_returning, tid))
        return 0;
    jr_map_put(&hook_returning, &jr_core_allocator, tid, 1);
    hook_called = hook;
    return 1;
}

Bool VG_(jit_hook_preamble)(void *closure, IRSB *block)
{
    Addr hook = ((const VgCallbackClosure *)closure)->nraddr;
    IRTemp leave = newIRTemp(block->tyenv, Ity_I64);
    IRDirty *call =
        unsafeIRDirty_1_N(leave, 0, "hook_must_leave", VG_(fnptr_to_fnentry)(hook_must_leave),
                          mkIRExprVec_1(mkIRExpr_HWord(hook)));
    addStmtToIRSB(block, IRStmt_Dirty(call));
    addStmtToIRSB(block, IRStmt_Exit(IRExpr_Unop(Iop_64to1, IRExpr_RdTmp(leave)), Ijk_Yield,
                                     IRConst_U64(hook), VG_O_INSTR_PTR));
    return False;
}

void VG_(jit_notify_yield)(void)
{
    Addr kind = hook_called ? jr_map_get(&hook_objects, hook_called) : 0;
    if (kind == HOOK_REGISTER_FRAME)
        jr_core_announce_frames();
    else if (kind == HOOK_DEREGISTER_FRAME)
        jr_core_withdraw_frames();
    else if (hook_called)
        jr_core_gdb_read_lists(kind);
    hook_called = 0;
}
