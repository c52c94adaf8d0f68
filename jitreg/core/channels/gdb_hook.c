/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Noticing calls of __jit_debug_register_code, where GDB would put a breakpoint; and in the
 * same way, those of the functions that take unwind data.
 *
 * The hook always starts a block of its own, which first leaves for the scheduler: reading the list
 * discards translations, and that cannot be done from within one. */
#include "jitreg/core/channels/gdb_hook.h"

#include "jitreg/core/glue.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_clreq.h"
#include "pub_core_debuginfo.h"
#include "pub_core_libcbase.h"
#include "pub_core_machine.h"
#include "pub_core_threadstate.h"
#include "pub_core_tooliface.h"

#include "jitreg/base/bytes.h"
#include "jitreg/core/channels/tables/frame_hooks.h"

enum {
    HOOK_NO_DESCRIPTOR = JR_FRAME_HOOKS_MAX + 1
};

/* Each hook's address, to the number of a frame hook, or else the descriptor in its object. */
static JrMap hook_objects;
static JrMap hook_stripped;  /* the text of each object whose debug file is yet to be searched */
static JrMap hook_returning; /* threads that have been to the scheduler, and may now pass */
static Addr hook_called;

typedef struct {
    Addr hook;
    Addr descriptor;
    bool has_locals; /* so it is not stripped */
} HookSearch;

static void hook_add(Addr at, Addr value)
{
    if (!jr_map_get(&hook_objects, at))
        jr_core_discard(at, at + 1);
    jr_map_put(&hook_objects, &jr_core_allocator, at, value);
}

static void hook_see_name(HookSearch *search, const HChar *name, Addr at, bool is_text)
{
    UInt frame_hook = is_text ? jr_frame_hook_by_name(name) : 0;
    if (frame_hook)
        hook_add(at, frame_hook);
    else if (VG_STREQ(name, is_text ? "__jit_debug_register_code" : "__jit_debug_descriptor"))
        *(is_text ? &search->hook : &search->descriptor) = at;
}

static HookSearch hook_search(const DebugInfo *di)
{
    HookSearch search = {0};
    for (Int i = 0, count = VG_(DebugInfo_syms_howmany)(di); i < count; i++) {
        SymAVMAs where;
        const HChar *name = NULL;
        const HChar **aliases = NULL;
        Bool is_text = False;
        Bool is_global = False;
        VG_(DebugInfo_syms_getidx)(di, i, &where, NULL, &name, &aliases, &is_text, NULL,
                                   &is_global);
        search.has_locals |= !is_global;
        for (; name; name = aliases ? *aliases++ : NULL)
            hook_see_name(&search, name, where.main, is_text);
    }
    if (!jr_core_source_enabled(JR_SOURCE_GDB))
        return search;
    if (search.descriptor)
        jr_core_gdb_add_list(search.descriptor);
    if (search.hook)
        hook_add(search.hook, search.descriptor ? search.descriptor : HOOK_NO_DESCRIPTOR);
    return search;
}

void VG_(jit_notify_new_DebugInfo)(const DebugInfo *di)
{
    if (!jr_core_enabled())
        return;
    HookSearch search = hook_search(di);
    if (!search.has_locals && !(search.hook && search.descriptor) &&
        jr_core_source_enabled(JR_SOURCE_GDB) && VG_(DebugInfo_get_text_size)(di) > 0)
        jr_map_put(&hook_stripped, &jr_core_allocator, VG_(DebugInfo_get_text_avma)(di), 1);
}

static bool hook_has_run(Addr text)
{
    const NSegment *segment = VG_(am_find_nsegment)(text);
    return segment && segment->hasT;
}

static void hook_search_debug_file(Addr text)
{
    DebugInfo *di = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), text);
    if (!di)
        return;
#if __VALGRIND_MINOR__ >= 22 /* earlier ones read it at once */
    VG_(di_load_di)(di);
#endif
    /* The calls that were missed have left their objects in the list. */
    HookSearch search = hook_search(di);
    if (search.hook || search.descriptor)
        jr_core_gdb_read_lists(search.descriptor);
}

void jr_hooks_search_debug_files(void)
{
    for (SizeT i = 0; i < hook_stripped.capacity; i++) {
        const JrMapSlot *slot = &hook_stripped.slots[i];
        /* A removal may pull another object into this slot. */
        while (slot->value && hook_has_run(slot->key)) {
            Addr text = slot->key;
            jr_map_remove(&hook_stripped, text);
            hook_search_debug_file(text);
        }
    }
}

static void hook_forget(JrMap *map, Addr start, Addr end)
{
    for (SizeT i = 0; i < map->capacity; i++) {
        const JrMapSlot *slot = &map->slots[i];
        /* A removal may pull another address into this slot. */
        while (slot->value && start <= slot->key && slot->key < end)
            jr_map_remove(map, slot->key);
    }
}

void jr_core_gdb_unmapped(Addr start, Addr end)
{
    hook_forget(&hook_objects, start, end);
    hook_forget(&hook_stripped, start, end);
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
    if (kind && kind <= JR_FRAME_HOOKS_MAX)
        jr_frame_hook_called((UInt)kind);
    else if (hook_called)
        jr_core_gdb_read_lists(kind);
    hook_called = 0;
}
