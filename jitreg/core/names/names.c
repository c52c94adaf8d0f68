/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turning each change to the registry into events. */
#include "jitreg/core/names/names.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_libcassert.h"

#include "jitreg/core/host/heap.h"
#include "jitreg/core/host/mappings.h"
#include "jitreg/core/host/translations.h"
#include "jitreg/core/names/events.h"
#include "jitreg/core/pub_core_jit.h"

static void (*names_release_lines)(void *lines);
static Addr names_going_start, names_going_end; /* code whose unmapping is being dealt with */
static JrChange names_addition;                 /* yet to be ended, if it has an entry */
static bool names_addition_waits;
static bool names_are_removed;       /* what is retired now was unregistered */
static const JitEntry *names_moving; /* or it is this entry's old place */

static void names_changed(void *context, const JrChange *change)
{
    (void)context;
    /* Tools name code when they translate it. */
    jr_core_discard(change->start, change->end);
    if (change->kind == JR_CHANGE_ADDED)
        names_addition = *change;
    bool is_given_up =
        change->kind == JR_CHANGE_RETIRED && (names_are_removed || change->entry == names_moving);
    jr_events_tell((JrNameEvent){JR_ON_CHANGED, change->start, change->end, .entry = change->entry,
                                 .change = change, .is_given_up = is_given_up});
}

static void names_release(void *context, JrAttachmentKind kind, void *data)
{
    (void)context;
    vg_assert(kind == JR_ATTACHMENT_LINES);
    names_release_lines(data);
}

JrRegistry *jr_names_registry(void)
{
    static JrRegistry registry;
    if (UNLIKELY(!registry.pool.allocator))
        jr_registry_init(
            &registry, &jr_core_allocator,
            (JrRegistryHost){.changed = names_changed, .release_attachment = names_release});
    return &registry;
}

void jr_names_use_epochs(JrEpochs epochs)
{
    JrRegistry *registry = jr_names_registry();
    registry->host.epochs = registry->history.epochs = epochs;
}

void jr_names_release_lines_with(void (*release)(void *lines))
{
    names_release_lines = release;
}

static void names_clear(Addr start, Addr end)
{
    jr_registry_retire(jr_names_registry(), start, end);
    jr_events_tell((JrNameEvent){JR_ON_CLEARED, .start = start, .end = end});
}

static bool names_is_for_gone_code(const JrChange *addition)
{
    bool is_going = addition->start >= names_going_start && addition->start < names_going_end;
    return addition->late && !is_going && jr_core_is_gone(addition->start) &&
           jr_core_is_gone(addition->end - 1);
}

void jr_names_begin_addition(void)
{
    names_addition_waits = true;
}

void jr_names_end_addition(void)
{
    JrChange change = names_addition;
    names_addition.entry = NULL;
    names_addition_waits = false;
    if (!change.entry)
        return;
    bool is_gone = names_is_for_gone_code(&change);
    jr_events_tell((JrNameEvent){JR_ON_ADDED, change.start, change.end, .entry = change.entry,
                                 .change = &change, .is_gone = is_gone});
    /* Such a name stays only long enough to get its lines and to reach what ran there. Code that
     * is mapped there later must not have it. */
    if (is_gone) {
        JrRegistry *registry = jr_names_registry();
        jr_history_name_gone(&registry->history, jr_registry_find(registry, change.start));
        names_clear(change.start, change.end);
    }
}

JrAddition jr_names_add(const JrRegistration *registration)
{
    jr_events_tell(
        (JrNameEvent){JR_ON_NAMING, .start = registration->start, .end = registration->end});
    JrAddition addition = {.status = jr_registry_add(jr_names_registry(), registration)};
    addition.is_new = names_addition.entry != NULL;
    if (!names_addition_waits)
        jr_names_end_addition();
    return addition;
}

JrAddition jr_names_add_symbol(JrTally *tally, const JrSymbol *symbol, JrRegistration how)
{
    how.name = symbol->name;
    how.name_size = symbol->name_size;
    how.start = symbol->start;
    how.end = symbol->end;
    JrAddition addition = jr_names_add(&how);
    if (addition.status == JR_REGISTRY_OK)
        tally->names++;
    else
        jr_tally_reject(tally, 0, jr_registry_cause(addition.status));
    return addition;
}

void jr_names_renew(Addr start, Addr end)
{
    jr_core_discard(start, end);
    jr_events_tell((JrNameEvent){JR_ON_RENEWED, .start = start, .end = end});
}

JrRegistryStatus jr_names_move(Addr from, Addr to)
{
    const JitEntry *entry = jr_registry_find(jr_names_registry(), from);
    if (entry) {
        jr_events_tell(
            (JrNameEvent){JR_ON_NAMING, .start = to, .end = to + (entry->end - entry->start)});
        jr_events_tell(
            (JrNameEvent){JR_ON_MOVING, entry->start, entry->end, .entry = entry, .to = to});
    }
    names_moving = entry;
    JrRegistryStatus status = jr_registry_move(jr_names_registry(), from, to);
    names_moving = NULL;
    return status;
}

static void names_begin_removal(const JitEntry *entry)
{
    if (entry)
        jr_events_tell((JrNameEvent){JR_ON_REMOVING, entry->start, entry->end, .entry = entry});
    names_are_removed = true;
}

JrRegistryStatus jr_names_remove(Addr start)
{
    names_begin_removal(jr_registry_find(jr_names_registry(), start));
    JrRegistryStatus status = jr_registry_remove(jr_names_registry(), start);
    names_are_removed = false;
    return status;
}

static const JitEntry *names_first_of(uint32_t owner, Addr start, Addr end)
{
    const JrTable *live = &jr_names_registry()->live;
    JrPlace place = jr_table_seek_address(live, start);
    for (const JrSlot *piece; (piece = jr_table_at(live, place)) && piece->start < end;) {
        if (((const JitEntry *)piece->item)->owner == owner)
            return piece->item;
        place = jr_table_next(live, place);
    }
    return NULL;
}

void jr_names_withdraw(uint32_t owner, Addr start, Addr end)
{
    names_begin_removal(names_first_of(owner, start, end));
    jr_registry_withdraw(jr_names_registry(), owner, start, end);
    names_are_removed = false;
}

static void names_lose_code(Addr start, Addr end)
{
    /* Names that are published by now are for the code that is going. */
    names_going_start = start;
    names_going_end = end;
    VG_(jit_poll)();
    names_going_end = 0;
    jr_history_mark_gone(&jr_names_registry()->history, start, end);
    jr_core_mark_gone(start, end);
    jr_events_tell((JrNameEvent){JR_ON_CODE_GONE, .start = start, .end = end});
}

void VG_(jit_notify_unmap)(Addr start, SizeT size, Bool had_code)
{
    Addr end = start + size;
    jr_events_tell((JrNameEvent){JR_ON_UNMAPPING, start, end, .had_code = had_code});
    if (!jr_channels_are_on() || size == 0)
        return;
    if (had_code)
        names_lose_code(start, end);
    jr_events_tell((JrNameEvent){JR_ON_UNMAPPED, .start = start, .end = end});
    names_clear(start, end);
}

void VG_(jit_notify_shrunk_brk)(Addr start, SizeT size)
{
    const NSegment *segment = VG_(am_find_nsegment)(start);
    VG_(jit_notify_unmap)(start, size, segment && segment->hasT);
}
