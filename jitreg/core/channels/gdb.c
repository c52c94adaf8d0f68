/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding __jit_debug_register_code and __jit_debug_descriptor in the guest's ELF objects. */
#include "jitreg/core/channels/gdb.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_clreq.h"
#include "pub_core_debuginfo.h"
#include "pub_core_libcbase.h"

#include "jitreg/base/map.h"
#include "jitreg/core/channels/gdb_lists.h"
#include "jitreg/core/channels/hooks.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/names/channel.h"
#include "jitreg/core/names/events.h"
#include "jitreg/core/pub_core_jit.h"

typedef struct {
    SymAVMAs hook;
    Addr descriptor;
    bool has_locals; /* so it is not stripped */
} GdbSearch;

static JrMap gdb_stripped; /* the text of each object whose debug file is yet to be searched */
static void (*gdb_sharer)(const HChar *name, Addr entry);

void jr_gdb_share_symbols(void (*see)(const HChar *name, Addr entry))
{
    gdb_sharer = see;
}

/* On ppc64le a function has a second entry, for callers in its own object. */
static void gdb_see_name(GdbSearch *search, const HChar *name, SymAVMAs at, bool is_text)
{
    if (is_text && gdb_sharer)
        gdb_sharer(name, at.main);
    if (is_text && gdb_sharer && GET_LOCAL_EP_AVMA(at))
        gdb_sharer(name, GET_LOCAL_EP_AVMA(at));
    if (is_text && VG_STREQ(name, "__jit_debug_register_code"))
        search->hook = at;
    if (!is_text && VG_STREQ(name, "__jit_debug_descriptor"))
        search->descriptor = at.main;
}

static GdbSearch gdb_search(const DebugInfo *di)
{
    GdbSearch search = {0};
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
            gdb_see_name(&search, name, where, is_text);
    }
    if (!jr_channels_is_on(jr_gdb_channel.source))
        return search;
    if (search.descriptor)
        jr_gdb_lists_add(search.descriptor, jr_gdb_channel.source);
    if (search.hook.main)
        jr_hooks_add(search.hook.main, jr_gdb_lists_read, search.descriptor);
    if (GET_LOCAL_EP_AVMA(search.hook))
        jr_hooks_add(GET_LOCAL_EP_AVMA(search.hook), jr_gdb_lists_read, search.descriptor);
    return search;
}

void VG_(jit_notify_new_DebugInfo)(const DebugInfo *di)
{
    if (!jr_channels_are_on())
        return;
    GdbSearch search = gdb_search(di);
    if (!search.has_locals && !(search.hook.main && search.descriptor) &&
        jr_channels_is_on(jr_gdb_channel.source) && VG_(DebugInfo_get_text_size)(di) > 0)
        jr_map_put(&gdb_stripped, &jr_core_allocator, VG_(DebugInfo_get_text_avma)(di), 1);
}

static bool gdb_has_run(Addr text)
{
    const NSegment *segment = VG_(am_find_nsegment)(text);
    return segment && segment->hasT;
}

static void gdb_search_debug_file(Addr text)
{
    DebugInfo *di = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), text);
    if (!di)
        return;
#if __VALGRIND_MINOR__ >= 22 /* earlier ones read it at once */
    VG_(di_load_di)(di);
#endif
    /* The calls that were missed have left their objects in the list. */
    GdbSearch search = gdb_search(di);
    if (search.hook.main || search.descriptor)
        jr_gdb_lists_read(search.descriptor);
}

/* Valgrind reads a debug file only when it needs to. This has it read those of the stripped objects
 * that have run, and takes the names from any list that it finds. */
static void gdb_search_debug_files(void)
{
    for (SizeT i = 0; i < gdb_stripped.capacity; i++) {
        const JrMapSlot *slot = &gdb_stripped.slots[i];
        /* A removal may pull another object into this slot. */
        while (slot->value && gdb_has_run(slot->key)) {
            Addr text = slot->key;
            jr_map_remove(&gdb_stripped, text);
            gdb_search_debug_file(text);
        }
    }
}

static void gdb_listen(const JrNameEvent *event)
{
    if (event->kind != JR_ON_UNMAPPED)
        return;
    for (SizeT i = 0; i < gdb_stripped.capacity; i++) {
        const JrMapSlot *slot = &gdb_stripped.slots[i];
        /* A removal may pull another object into this slot. */
        while (slot->value && event->start <= slot->key && slot->key < event->end)
            jr_map_remove(&gdb_stripped, slot->key);
    }
    jr_gdb_lists_drop(event->start, event->end);
}

static void gdb_inputs(JrInputVisitor *visit, void *context)
{
    const JrTally *tally = jr_gdb_lists_tally();
    if (tally->bytes || tally->rejected)
        visit(&(JrInput){.title = "GDB interface", .tally = tally, .unit = "offset"}, context);
}

JrChannel jr_gdb_channel = {
    .name = "gdb",
    .is_prompt = true,
    .search = gdb_search_debug_files,
    .listener = gdb_listen,
    .inputs = gdb_inputs,
};
