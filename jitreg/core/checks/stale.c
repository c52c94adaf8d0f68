/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/core/checks/stale.h"

#include "pub_core_vki.h"

#include "pub_core_libcassert.h"
#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_mallocfree.h"
#include "pub_core_threadstate.h"

#include "jitreg/cache/digest.h"
#include "jitreg/core/checks/findings.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/names/channel.h"
#include "jitreg/core/names/events.h"
#include "jitreg/core/pub_core_jit.h"
#include "jitreg/core/unwind/arch.h"
#include "jitreg/core/unwind/step.h"

enum {
    STALE_SIZE_MAX = 16 << 20, /* a larger entry is not checked */
    STALE_CHUNK = 512
};

typedef struct {
    HChar *name;
    Addr start, end; /* of the entry */
    Addr moved_to;   /* 0 if it was unregistered */
    JrSource source;
    ExeContext *registered, *retired; /* NULL if the channel cannot tell */
    UInt ranges;                      /* that refer to it */
    bool has_run;
    Addr copy_start;
    UChar copy[];
} Retired;

static JrTable stale_ranges; /* disjoint; each item is a Retired */

/* By the address of an entry. An entry's successor at that address overwrites them. */
static JrMap stale_registrations; /* its stack */
static JrMap stale_late_digests;  /* its code when a file named it late */

static ExeContext *stale_retiring; /* the stack of the removal or move in hand */
static Addr stale_moving_to;

/* ---- The table ---- */

static const JrSlot *stale_find(Addr a)
{
    const JrSlot *slot = jr_table_at(&stale_ranges, jr_table_seek_address(&stale_ranges, a));
    return slot && slot->start <= a ? slot : NULL;
}

Addr jr_stale_range_at(Addr a)
{
    const JrSlot *slot = stale_find(a);
    return slot ? (Addr)slot->start : 0;
}

static void stale_insert(Addr start, Addr end, Retired *retired)
{
    if (start >= end || !jr_table_reserve(&stale_ranges, &jr_core_allocator))
        return;
    jr_table_insert(&stale_ranges, jr_table_seek(&stale_ranges, start, 0),
                    (JrSlot){start, end, retired});
    retired->ranges++;
}

static void stale_clear(Addr start, Addr end)
{
    for (;;) {
        JrPlace place = jr_table_seek_address(&stale_ranges, start);
        const JrSlot *found = jr_table_at(&stale_ranges, place);
        if (!found || found->start >= end)
            return;
        JrSlot slot = *found;
        Retired *retired = slot.item;
        jr_table_remove(&stale_ranges, &jr_core_allocator, place);
        stale_insert((Addr)slot.start, start, retired);
        stale_insert(end, (Addr)slot.end, retired);
        if (--retired->ranges == 0) {
            VG_(free)(retired->name);
            VG_(free)(retired);
        }
    }
}

/* ---- Following the names ---- */

/* Never 0, unless the code cannot be read or is too large. */
static uint64_t stale_digest(const JitEntry *entry)
{
    uint64_t digest = 0;
    if (entry->end - entry->start > STALE_SIZE_MAX)
        return 0;
    for (uint64_t a = entry->start; a < entry->end; a += STALE_CHUNK) {
        UChar bytes[STALE_CHUNK];
        SizeT size = (SizeT)VG_MIN(entry->end - a, sizeof bytes);
        if (!jr_core_read_guest(bytes, (Addr)a, size))
            return 0;
        digest = jr_digest(digest, bytes, size);
    }
    return digest | 1;
}

/* A file is read some time after it was written, so the stack of that moment says nothing. */
static ExeContext *stale_stack_for(JrSource source)
{
    ThreadId tid = VG_(get_running_tid)();
    if (!jr_channels_at(source)->is_prompt || !VG_(is_valid_tid)(tid))
        return NULL;
    return VG_(record_ExeContext)(tid, 0);
}

static void stale_remember(JrMap *map, const JitEntry *entry, uint64_t value)
{
    if (value)
        jr_map_put(map, &jr_core_allocator, (Addr)entry, value);
    else
        jr_map_remove(map, (Addr)entry);
}

/* Code that was named late may be retired late too, when other code has taken its place. A file
 * is only read late. A runtime whose requests are late, as HotSpot's are, may by then have compiled
 * the same function to the same bytes again. */
static bool stale_may_be_replaced(const JitEntry *entry)
{
    return entry->late && (jr_channels_at(entry->source)->is_prompt ||
                           jr_map_get(&stale_late_digests, (Addr)entry) != stale_digest(entry));
}

static void stale_retire(const JitEntry *entry, Addr start, Addr end)
{
    if (entry->end - entry->start > STALE_SIZE_MAX || stale_may_be_replaced(entry))
        return;
    Retired *retired = VG_(malloc)("jitreg.retired", sizeof *retired + (end - start));
    *retired =
        (Retired){.start = (Addr)entry->start,
                  .end = (Addr)entry->end,
                  .moved_to = stale_moving_to,
                  .source = entry->source,
                  .registered = (ExeContext *)(Addr)jr_map_get(&stale_registrations, (Addr)entry),
                  .retired = stale_retiring,
                  .copy_start = start};
    if (!jr_core_read_guest(retired->copy, start, end - start)) {
        VG_(free)(retired);
        return;
    }
    retired->name = VG_(strdup)("jitreg.retired", entry->name);
    stale_insert(start, end, retired);
}

static void stale_listen(const JrNameEvent *event)
{
    const JitEntry *entry = event->entry;
    if (event->kind == JR_ON_ADDED) {
        stale_remember(&stale_registrations, entry, (Addr)stale_stack_for(entry->source));
        bool is_read_late = entry->late && !jr_channels_at(entry->source)->is_prompt;
        stale_remember(&stale_late_digests, entry, is_read_late ? stale_digest(entry) : 0);
    } else if (event->kind == JR_ON_REMOVING || event->kind == JR_ON_MOVING) {
        stale_retiring = stale_stack_for(entry->source);
        stale_moving_to = event->to;
    } else if (event->kind == JR_ON_CHANGED || event->kind == JR_ON_CLEARED) {
        stale_clear(event->start, event->end);
        if (event->is_given_up)
            stale_retire(entry, event->start, event->end);
    }
}

void jr_stale_start(void)
{
    jr_events_listen(stale_listen);
}

/* ---- Reporting ---- */

/* Whether all is as it was from `pc` on. New code may well begin as the old did. */
static bool stale_is_unchanged(const JrSlot *slot, Addr pc)
{
    const Retired *retired = slot->item;
    for (Addr a = pc; a < slot->end; a += STALE_CHUNK) {
        UChar bytes[STALE_CHUNK];
        SizeT size = (SizeT)VG_MIN(slot->end - a, sizeof bytes);
        if (!jr_core_read_guest(bytes, a, size) ||
            !jr_equal(bytes, retired->copy + (a - retired->copy_start), size))
            return false;
    }
    return true;
}

/* For a function that has just been entered. 0 if the stack cannot be read. */
static Addr stale_return_address(const JrRegisters *place)
{
    uint64_t link = place->lr;
    return JR_LINK_SIZE && !jr_step_memory.read(NULL, place->sp, &link) ? 0 : (Addr)link;
}

static void stale_report(const Retired *retired, JrRegisters place, Addr caller)
{
    Addr pc = (Addr)place.pc;
    const HChar *how = pc == retired->start        ? "Call of"
                       : jr_arch_is_after_call(pc) ? "Return into"
                                                   : "Jump into";
    JrFinding finding = {.kind = JR_FINDING_STALE, .caller = caller, .old_name = retired->name};
    jr_finding_add(&finding, NULL, "%s retired code: %s", how,
                   VG_(jit_present_name)(retired->name, True, False));
    HChar fate[sizeof "moved to 0x" + 2 * sizeof(Addr)] = "unregistered";
    if (retired->moved_to)
        VG_(sprintf)(fate, "moved to 0x%lx", retired->moved_to);
    jr_finding_add(&finding, retired->retired,
                   "Address 0x%lx is %lu bytes inside code of size %lu that was %s", pc,
                   pc - retired->start, retired->end - retired->start, fate);
    if (retired->registered)
        jr_finding_add(&finding, retired->registered, "The code was registered");
    else
        jr_finding_add(&finding, NULL, "The code was named by a %s, which tells no stacks",
                       jr_channels_at(retired->source)->name);
    jr_finding_report(&finding, place);
}

void jr_stale_run(Addr pc)
{
    const JrSlot *slot = stale_find(pc);
    if (!slot)
        return;
    Retired *retired = slot->item;
    if (retired->has_run && pc != retired->start)
        return;
    if (!stale_is_unchanged(slot, pc)) {
        stale_clear((Addr)slot->start, (Addr)slot->end);
        return;
    }
    JrRegisters place = jr_findings_registers(VG_(get_running_tid)());
    place.pc = pc;
    Addr caller = pc == retired->start ? stale_return_address(&place) : 0;
    if (retired->has_run && caller > retired->start && caller <= retired->end)
        return;
    retired->has_run = true;
    stale_report(retired, place, caller);
}
