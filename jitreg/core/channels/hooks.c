/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A hooked function always starts a block of its own, which first leaves for the scheduler: a
 * handler discards translations, and that cannot be done from within one. */
#include "jitreg/core/channels/hooks.h"

#include "pub_core_machine.h"
#include "pub_core_threadstate.h"
#include "pub_core_tooliface.h"

#include "jitreg/base/map.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/host/platform.h"
#include "jitreg/core/host/translations.h"
#include "jitreg/core/names/events.h"
#include "jitreg/core/pub_core_jit.h"

typedef struct {
    JrHookHandler *handler;
    UWord argument;
} Hook;

static JrMap hooks;          /* by the function's entry */
static JrMap hook_returning; /* threads that have been to the scheduler, and may now pass */
static Addr hook_called;

static Hook *hook_at(Addr entry)
{
    return (Hook *)(Addr)jr_map_get(&hooks, entry);
}

static void hook_listen(const JrNameEvent *event)
{
    for (SizeT i = 0; event->kind == JR_ON_UNMAPPED && i < hooks.capacity; i++) {
        const JrMapSlot *slot = &hooks.slots[i];
        /* A removal may pull another hook into this slot. */
        while (slot->value && event->start <= slot->key && slot->key < event->end)
            jr_free(&jr_core_allocator, (Hook *)(Addr)jr_map_remove(&hooks, slot->key));
    }
}

void jr_hooks_add(Addr entry, JrHookHandler *handler, UWord argument)
{
    static bool listens;
    if (!listens)
        jr_events_listen(hook_listen);
    listens = true;
    if (!hook_at(entry)) {
        jr_core_discard(entry, entry + 1);
        jr_map_put(&hooks, &jr_core_allocator, entry,
                   (Addr)jr_alloc(&jr_core_allocator, 1, sizeof(Hook)));
    }
    *hook_at(entry) = (Hook){handler, argument};
}

Bool VG_(jit_is_hook)(Addr a)
{
    return hook_at(a) != NULL;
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

/* Not every back end of VEX can yield, but all can ask to discard the translations of no bytes. */
static IRJumpKind hook_prepare_exit(IRSB *block)
{
#if defined(VGA_amd64) || defined(VGA_x86) || defined(VGA_arm64)
    (void)block;
    return Ijk_Yield;
#else
    addStmtToIRSB(block, IRStmt_Put(offsetof(VexGuestArchState, guest_CMLEN), mkIRExpr_HWord(0)));
    return Ijk_InvalICache;
#endif
}

Bool VG_(jit_hook_preamble)(void *closure, IRSB *block)
{
    Addr hook = ((const VgCallbackClosure *)closure)->nraddr;
    IRTemp leave = newIRTemp(block->tyenv, JR_WORD_TYPE);
    IRDirty *call =
        unsafeIRDirty_1_N(leave, 0, "hook_must_leave", VG_(fnptr_to_fnentry)(hook_must_leave),
                          mkIRExprVec_1(mkIRExpr_HWord(hook)));
    addStmtToIRSB(block, IRStmt_Dirty(call));
    IRExpr *leaves = IRExpr_Binop(JR_WORD_OP(Iop_CmpNE), IRExpr_RdTmp(leave), mkIRExpr_HWord(0));
    IRJumpKind kind = hook_prepare_exit(block);
    addStmtToIRSB(block, IRStmt_Exit(leaves, kind, JR_WORD_CONST(hook), VG_O_INSTR_PTR));
    return False;
}

void VG_(jit_notify_yield)(void)
{
    const Hook *hook = hook_called ? hook_at(hook_called) : NULL;
    hook_called = 0;
    if (hook)
        hook->handler(hook->argument);
}
