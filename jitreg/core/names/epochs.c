/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where Valgrind's ExeContexts meet registry/history.h. */
#include "jitreg/core/names/epochs.h"

#include "pub_core_debuginfo.h"
#include "pub_core_libcbase.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/strings.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/host/mappings.h"
#include "jitreg/core/names/events.h"
#include "jitreg/core/names/lookup.h"
#include "jitreg/core/names/names.h"
#include "jitreg/core/pub_core_jit.h"

/* Spans the text of the ELF objects unloaded since epochs_settle_unloads last acted. */
static Addr unloaded_start = ~(Addr)0;
static Addr unloaded_end;

static uint32_t epochs_end_epoch(void *context)
{
    (void)context;
    return VG_(end_DiEpoch)().n;
}

static void epochs_freeze(void *context, void *stack, uint32_t epoch)
{
    (void)context;
    VG_(freeze_ExeContext)(stack, (DiEpoch){epoch});
}

/* ELF text is left out unless it is registered, so a program with no JIT has next to no watches. */
static bool epochs_may_be_generated(Addr ip)
{
    return ip != 0 && (jr_registry_piece(jr_names_registry(), ip) ||
                       !VG_(find_DebugInfo)(VG_(current_DiEpoch)(), ip));
}

static void epochs_watch(const Addr *ips, UInt n_ips, ExeContext *ec)
{
    static JrStrings objects;
    if (!jr_channels_are_on())
        return;
    JrRegistry *registry = jr_names_registry();
    for (UInt i = 0; i < n_ips; i++) {
        if (!epochs_may_be_generated(ips[i]))
            continue;
        JrWatch *watch = jr_history_watch(&registry->history, ips[i], ec);
        watch->was_anonymous_code = VG_(jit_was_anonymous_code)(VG_(current_DiEpoch)(), ips[i]);
        /* By the time an unmapping closes the watch, the file's name is gone. */
        const HChar *file = watch->object ? NULL : jr_core_mapped_file(ips[i]);
        if (file)
            watch->object = jr_strings_text(
                &objects, jr_strings_add(&objects, &jr_core_allocator, file, VG_(strlen)(file)));
    }
}

void VG_(jit_notify_new_ExeContext)(ExeContext *ec)
{
    epochs_watch(VG_(get_ExeContext_StackTrace)(ec), VG_(get_ExeContext_n_ips)(ec), ec);
}

void VG_(jit_keep_names)(const Addr *ips, UInt n_ips)
{
    epochs_watch(ips, n_ips, NULL);
}

UWord VG_(jit_await_name)(Addr a)
{
    DiEpoch today = VG_(current_DiEpoch)();
    if (!jr_channels_are_on() || jr_lookup_has_own_name(today, a) || VG_(find_DebugInfo)(today, a))
        return 0;
    VG_(jit_keep_names)(&a, 1);
    return (UWord)jr_history_find(&jr_names_registry()->history, today.n, a);
}

ExeContext *VG_(jit_ExeContext_in_epoch)(ExeContext *ec, DiEpoch ep)
{
    DiEpoch today = VG_(current_DiEpoch)();
    const Addr *ips = VG_(get_ExeContext_StackTrace)(ec);
    UInt n_ips = VG_(get_ExeContext_n_ips)(ec);
    if (VG_(jit_same_names)(ep, today, ips, n_ips))
        return ec;
    /* Others may hold that context. Setting it aside, with its own names, gets us a new one. */
    VG_(freeze_ExeContext)(ec, today);
    ec = VG_(make_ExeContext_from_StackTrace)(ips, n_ips);
    VG_(freeze_ExeContext)(ec, ep);
    return ec;
}

static bool epochs_look_alike(ExeContext *a, ExeContext *b)
{
    const Addr *ips = VG_(get_ExeContext_StackTrace)(a);
    Int n_ips = VG_(get_ExeContext_n_ips)(a);
    return n_ips == VG_(get_ExeContext_n_ips)(b) &&
           jr_equal(ips, VG_(get_ExeContext_StackTrace)(b), n_ips * sizeof *ips) &&
           VG_(jit_same_names)(VG_(get_ExeContext_epoch)(a), VG_(get_ExeContext_epoch)(b), ips,
                               n_ips);
}

ExeContext *VG_(jit_common_ExeContext)(ExeContext *ec)
{
    static JrMap by_hash;
    const JrHistory *history = &jr_names_registry()->history;
    if (history->all.count == history->open.count)
        return ec; /* no stack was ever frozen */

    const Addr *ips = VG_(get_ExeContext_StackTrace)(ec);
    uint64_t hash = 0;
    bool has_names = false;
    for (Int i = 0; i < VG_(get_ExeContext_n_ips)(ec); i++) {
        UWord identity = VG_(jit_identity)(VG_(get_ExeContext_epoch)(ec), ips[i]);
        hash = jr_mix(jr_mix(hash ^ ips[i]) ^ identity);
        has_names |= identity != 0;
    }
    if (!has_names)
        return ec;
    ExeContext *common = (ExeContext *)(Addr)jr_map_get(&by_hash, hash);
    if (common && epochs_look_alike(common, ec))
        return common;
    jr_map_put(&by_hash, &jr_core_allocator, hash, (Addr)ec);
    return ec;
}

Bool VG_(jit_same_names)(DiEpoch ep1, DiEpoch ep2, const Addr *ips, UInt n_ips)
{
    for (UInt i = 0; ep1.n != ep2.n && i < n_ips; i++) {
        if (VG_(jit_identity)(ep1, ips[i]) != VG_(jit_identity)(ep2, ips[i]))
            return False;
    }
    return True;
}

/* Stacks captured in an ELF object must not take the names of code generated in its place. */
static void epochs_note_unloads(Addr start, Addr end)
{
    for (const DebugInfo *di = VG_(next_DebugInfo)(NULL); di; di = VG_(next_DebugInfo)(di)) {
        Addr text = VG_(DebugInfo_get_text_avma)(di);
        Addr text_end = text + VG_(DebugInfo_get_text_size)(di);
        if (text < end && start < text_end) {
            unloaded_start = VG_MIN(unloaded_start, text);
            unloaded_end = VG_MAX(unloaded_end, text_end);
        }
    }
}

/* An address outside ELF text that no watch covers was inside some when it was captured. */
static void epochs_find_orphans(ExeContext *ec, void *opaque)
{
    JrMap *orphans = opaque;
    JrHistory *history = &jr_names_registry()->history;
    const Addr *ips = VG_(get_ExeContext_StackTrace)(ec);
    for (Int i = 0; i < VG_(get_ExeContext_n_ips)(ec); i++) {
        Addr ip = ips[i];
        if (ip < unloaded_start || ip >= unloaded_end)
            continue;
        if (jr_map_get(orphans, ip) ||
            (!jr_history_find(history, VG_(get_ExeContext_epoch)(ec).n, ip) &&
             !VG_(find_DebugInfo)(VG_(current_DiEpoch)(), ip))) {
            jr_map_put(orphans, &jr_core_allocator, ip, 1);
            jr_history_watch(history, ip, ec);
        }
    }
}

/* This scans every context, so it waits until generated code really takes an object's place. */
static void epochs_settle_unloads(Addr start, Addr end)
{
    if (end <= unloaded_start || unloaded_end <= start)
        return;
    JrMap orphans = {0};
    VG_(visit_ExeContexts)(epochs_find_orphans, &orphans);
    for (SizeT i = 0; i < orphans.capacity; i++) {
        const JrMapSlot *slot = &orphans.slots[i];
        if (slot->value)
            jr_history_close(&jr_names_registry()->history, slot->key, slot->key + 1, NULL);
    }
    jr_map_free(&orphans, &jr_core_allocator);
    unloaded_start = ~(Addr)0;
    unloaded_end = 0;
}

static void epochs_listen(const JrNameEvent *event)
{
    if (event->kind == JR_ON_CODE_GONE)
        epochs_note_unloads(event->start, event->end);
    else if (event->kind == JR_ON_NAMING)
        epochs_settle_unloads(event->start, event->end);
}

void jr_epochs_start(void)
{
    jr_names_use_epochs((JrEpochs){.end_epoch = epochs_end_epoch, .freeze = epochs_freeze});
    jr_events_listen(epochs_listen);
}
