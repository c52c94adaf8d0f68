/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process's one registry, and passing its changes on to the translator and the tool. */
#include "jitreg/core/glue.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_libcassert.h"
#include "pub_core_mallocfree.h"

#include "jitreg/core/unnamed.h"
#include "jitreg/core/unwind/tables.h"

STATIC_ASSERT((int)JitSourceRequests == JR_SOURCE_REQUESTS);
STATIC_ASSERT((int)JitSourcePerfMap == JR_SOURCE_PERF_MAP);
STATIC_ASSERT((int)JitSourceJitdump == JR_SOURCE_JITDUMP);
STATIC_ASSERT((int)JitSourceGdb == JR_SOURCE_GDB);

static void (*state_listener)(const JitChange *change);
static SizeT state_bytes;
static Addr state_going_start, state_going_end; /* code whose unmapping is being dealt with */
static bool state_is_holding;
static JrChange state_held;
static JrChange state_gone; /* the addition under way, if its code was unmapped before it came */

static void *state_allocate(void *context, size_t size)
{
    (void)context;
    void *block = VG_(arena_malloc)(VG_AR_CORE, "jitreg.core", size);
    state_bytes += VG_(arena_malloc_usable_size)(VG_AR_CORE, block);
    return block;
}

static void state_release(void *context, void *block)
{
    (void)context;
    state_bytes -= VG_(arena_malloc_usable_size)(VG_AR_CORE, block);
    VG_(arena_free)(VG_AR_CORE, block);
}

SizeT jr_core_bytes_in_use(void)
{
    return state_bytes;
}

const JrAllocator jr_core_allocator = {state_allocate, state_release, NULL};

static bool state_names_gone_code(const JrChange *change)
{
    bool is_going = change->start >= state_going_start && change->start < state_going_end;
    return change->kind == JR_CHANGE_ADDED && change->late && !is_going &&
           jr_unnamed_is_gone(change->start) && jr_unnamed_is_gone(change->end - 1);
}

static void state_tell_tool(const JrChange *change)
{
    static const JitChangeKind kinds[] = {[JR_CHANGE_ADDED] = JitAdded,
                                          [JR_CHANGE_MOVED] = JitMoved,
                                          [JR_CHANGE_RETIRED] = JitRetired};
    if (!state_listener)
        return;
    state_listener(&(JitChange){
        .kind = kinds[change->kind],
        .start = change->start,
        .end = change->end,
        .from = change->from,
        .name = VG_(jit_present_name)(change->entry->name, True, False),
        .source = (JitSource)change->entry->source,
        .late = change->late,
        .is_gone = state_names_gone_code(change),
    });
}

/* A name for code that is gone stays only long enough to get its lines and to reach what ran there.
 * Code that is mapped there later must not have it. */
static void state_settle_gone(void)
{
    Addr start = state_gone.start;
    Addr end = state_gone.end;
    if (!state_gone.entry || state_is_holding)
        return;
    state_gone.entry = NULL;
    JrRegistry *registry = jr_core_registry();
    jr_history_name_gone(&registry->history, jr_registry_find(registry, start));
    jr_unnamed_name_gone(start, end);
    jr_registry_retire(registry, start, end);
    jr_unwind_unmap(jr_core_unwind(), start, end);
}

static void state_changed(void *context, const JrChange *change)
{
    (void)context;
    jr_unwind_follow(jr_core_unwind(), change);
    /* Tools name code when they translate it. */
    jr_core_discard(change->start, change->end);
    jr_core_settle_unnamed(change->start, change->end, change->late);
    if (state_names_gone_code(change))
        state_gone = *change;
    if (state_is_holding && change->kind == JR_CHANGE_ADDED)
        state_held = *change;
    else
        state_tell_tool(change);
}

void jr_core_hold_addition(void)
{
    state_is_holding = true;
    state_held.entry = NULL;
}

void jr_core_announce_addition(void)
{
    state_is_holding = false;
    if (state_held.entry)
        state_tell_tool(&state_held);
    state_settle_gone();
}

static void state_release_lines(void *context, JrAttachmentKind kind, void *data)
{
    (void)context;
    vg_assert(kind == JR_ATTACHMENT_LINES);
    jr_lines_release(jr_core_lines(), data);
}

JrRegistry *jr_core_registry(void)
{
    static JrRegistry registry;
    if (UNLIKELY(!registry.pool.allocator))
        jr_registry_init(&registry, &jr_core_allocator,
                         (JrRegistryHost){.changed = state_changed,
                                          .release_attachment = state_release_lines,
                                          .epochs = jr_core_epochs()});
    return &registry;
}

JrRegistryStatus jr_core_add(const JrRegistration *registration)
{
    jr_core_settle_unloads(registration->start, registration->end);
    JrRegistryStatus status = jr_registry_add(jr_core_registry(), registration);
    state_settle_gone();
    return status;
}

JrRegistryStatus jr_core_move(Addr from, Addr to)
{
    const JitEntry *entry = jr_registry_find(jr_core_registry(), from);
    if (entry) {
        jr_core_settle_unloads(to, to + (entry->end - entry->start));
        JrTables tables = jr_core_tables("a move");
        jr_tables_prepare_move(&tables, entry);
    }
    return jr_registry_move(jr_core_registry(), from, to);
}

void VG_(jit_notify_unmap)(Addr start, SizeT size, Bool had_code)
{
    jr_core_calls_unmap(start, start + size, had_code);
    if (!jr_core_enabled() || size == 0)
        return;
    /* Names that are published by now are for the code that is going. */
    if (had_code) {
        state_going_start = start;
        state_going_end = start + size;
        VG_(jit_poll)();
        state_going_end = 0;
        jr_history_note_gone(&jr_core_registry()->history, start, start + size);
        jr_unnamed_note_gone(start, start + size);
        jr_core_note_unloads(start, start + size);
        if (state_listener)
            state_listener(&(JitChange){.kind = JitUnmapped, .start = start, .end = start + size});
    }
    jr_core_gdb_unmapped(start, start + size);
    jr_core_settle_unnamed(start, start + size, false);
    jr_registry_retire(jr_core_registry(), start, start + size);
    jr_unwind_unmap(jr_core_unwind(), start, start + size);
}

Bool VG_(jit_is_in_use)(Addr start, SizeT size)
{
    for (Addr a = start; a - start < size;) {
        const NSegment *segment = VG_(am_find_nsegment)(a);
        if (!segment)
            return !VG_(am_covered_by_single_free_segment)(a, size - (a - start));
        if (segment->hasT || segment->hasR || segment->hasX)
            return True;
        a = segment->end + 1;
    }
    return False;
}

void VG_(jit_notify_shrunk_brk)(Addr start, SizeT size)
{
    const NSegment *segment = VG_(am_find_nsegment)(start);
    VG_(jit_notify_unmap)(start, size, segment && segment->hasT);
}

void VG_(jit_listen)(void (*listener)(const JitChange *change))
{
    vg_assert(!state_listener);
    state_listener = listener;
}

ULong VG_(jit_source_entries)(JitSource source)
{
    return jr_core_registry()->added[source];
}
