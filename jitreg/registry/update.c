/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adding, moving and retiring entries. Each operation first gets all the memory it can need, and
 * then cannot fail. */
#include "jitreg/registry/registry.h"

#include "jitreg/base/bytes.h"

static void update_announce(const JrRegistry *registry, JrChange change)
{
    if (registry->host.changed)
        registry->host.changed(registry->host.context, &change);
}

static void update_unlist(JrRegistry *registry, JitEntry *entry)
{
    if (!entry->headless)
        return;
    jr_table_remove(&registry->headless, registry->pool.allocator,
                    jr_table_seek(&registry->headless, entry->start, entry->end));
    entry->headless = false;
}

/* For an entry that has lost its last piece. */
static void update_dispose(JrRegistry *registry, JitEntry *entry)
{
    update_unlist(registry, entry);
    registry->entry_count--;
    if (entry->remembered)
        return;
    jr_registry_detach(registry, entry);
    jr_entry_free(&registry->pool, entry);
}

/* Makes it safe to clear [start, end) and then put one piece there. Here and below, `place` is
 * what jr_table_seek_address gives for the start: in a large table, the search is most of the cost.
 */
static bool update_prepare(JrRegistry *registry, JrPlace place, uint64_t start, uint64_t end)
{
    JrTable *live = &registry->live;
    JrTable *headless = &registry->headless;
    for (const JrSlot *piece; (piece = jr_table_at(live, place)) && piece->start < end;
         place = jr_table_next(live, place)) {
        JitEntry *entry = piece->item;
        if (piece->start < start || entry->headless || entry->start != piece->start ||
            entry->end <= end)
            continue;
        if (!jr_table_reserve(headless, registry->pool.allocator))
            return false;
        jr_table_insert(headless, jr_table_seek(headless, entry->start, entry->end),
                        (JrSlot){entry->start, entry->end, entry});
        entry->headless = true;
    }
    return jr_table_reserve(live, registry->pool.allocator);
}

/* Takes [start, end) out of the piece at `place`, and gives the place of whatever follows it.
 * `late`: whether that is done for a late name. */
static JrPlace update_cut(JrRegistry *registry, JrPlace place, uint64_t start, uint64_t end,
                          bool late)
{
    JrTable *live = &registry->live;
    JrSlot piece = *jr_table_at(live, place);
    JitEntry *entry = piece.item;
    JrSlot head = {piece.start, start, entry};
    JrSlot tail = {end, piece.end, entry};
    bool keeps_head = piece.start < start;
    bool keeps_tail = end < piece.end;

    if (keeps_head) {
        jr_table_replace(live, place, head);
        place = jr_table_next(live, place);
        if (keeps_tail) {
            jr_table_insert(live, place, tail);
            entry->pieces++;
            place = jr_table_seek(live, end, 0);
        }
    } else if (keeps_tail) {
        jr_table_replace(live, place, tail);
    } else {
        place = jr_table_remove(live, registry->pool.allocator, place);
        entry->pieces--;
    }

    JrChange change = {.kind = JR_CHANGE_RETIRED,
                       .entry = entry,
                       .start = keeps_head ? start : piece.start,
                       .end = keeps_tail ? end : piece.end};
    change.late = late && jr_history_is_buffer(entry) && entry->start <= start &&
                  end <= entry->end && end - start < entry->end - entry->start;
    if (!change.late)
        jr_history_close(&registry->history, change.start, change.end, entry);
    update_announce(registry, change);
    return place;
}

/* Gives the place of the hole that it leaves. Needs an update_prepare. */
static JrPlace update_clear(JrRegistry *registry, JrPlace place, uint64_t start, uint64_t end,
                            bool late)
{
    for (const JrSlot *piece;
         (piece = jr_table_at(&registry->live, place)) && piece->start < end;) {
        JitEntry *entry = piece->item;
        place = update_cut(registry, place, start, end, late);
        if (entry->pieces == 0)
            update_dispose(registry, entry);
    }
    return place;
}

/* Finds a piece of `entry` among those that start in [*low, *high), and narrows that range. Coming
 * from both ends in turn, it never has to cross the longest run of other entries' pieces; crossing
 * it would make the removal of nested entries quadratic. */
static JrPlace update_find_piece(const JrTable *live, const JitEntry *entry, uint64_t *low,
                                 uint64_t *high)
{
    JrPlace front = jr_table_seek(live, *low, 0);
    if (jr_table_at(live, front)->item == entry)
        return front;
    JrPlace back = jr_table_previous(live, jr_table_seek(live, *high, 0));
    while (jr_table_at(live, front)->item != entry && jr_table_at(live, back)->item != entry) {
        front = jr_table_next(live, front);
        back = jr_table_previous(live, back);
    }
    *low = jr_table_at(live, front)->start;
    *high = jr_table_at(live, back)->end;
    return jr_table_at(live, front)->item == entry ? front : back;
}

/* Takes all of an entry's pieces out of the table. */
static void update_lift(JrRegistry *registry, JitEntry *entry)
{
    for (uint64_t low = entry->start, high = entry->end; entry->pieces > 0;)
        update_cut(registry, update_find_piece(&registry->live, entry, &low, &high), entry->start,
                   entry->end, false);
}

/* Gives an entry that has no pieces its whole range. Needs an update_prepare. */
static void update_install(JrRegistry *registry, JrPlace place, JitEntry *entry, JrChange change)
{
    place = update_clear(registry, place, entry->start, entry->end, change.late);
    if (!change.late)
        jr_history_close(&registry->history, entry->start, entry->end, NULL);
    jr_table_insert(&registry->live, place, (JrSlot){entry->start, entry->end, entry});
    entry->pieces = 1;
    change.entry = entry;
    change.start = entry->start;
    change.end = entry->end;
    update_announce(registry, change);
}

/* The live entry that has exactly this range, all of it uncovered, and this name; or NULL. */
static JitEntry *update_find_twin(const JrSlot *piece, uint64_t start, uint64_t end,
                                  const char *name, size_t length)
{
    if (!piece || piece->start != start || piece->end != end)
        return NULL;
    JitEntry *entry = piece->item;
    bool same = entry->start == start && entry->end == end && jr_length(entry->name) == length;
    return same && jr_equal(entry->name, name, length) ? entry : NULL;
}

JrRegistryStatus jr_registry_add(JrRegistry *registry, const JrRegistration *registration)
{
    const uint64_t start = registration->start;
    const uint64_t end = registration->end;
    if (registration->name_size == 0)
        return JR_REGISTRY_EMPTY_NAME;
    if (end <= start)
        return JR_REGISTRY_BAD_RANGE;

    char *name = registry->escaped;
    size_t kept = jr_text_cut(registration->name, registration->name_size, JR_NAME_MAX);
    size_t length = jr_text_escape(name, registration->name, kept);
    JrPlace place = jr_table_seek_address(&registry->live, start);
    JitEntry *entry =
        update_find_twin(jr_table_at(&registry->live, place), start, end, name, length);
    if (entry) {
        entry->owner = registration->owner ? registration->owner : entry->owner;
        return JR_REGISTRY_OK;
    }

    if (registry->live.count >= registry->limit)
        return JR_REGISTRY_FULL;
    if (update_prepare(registry, place, start, end))
        entry = jr_entry_new(&registry->pool, start, end, name, length);
    if (!entry)
        return JR_REGISTRY_NO_MEMORY;
    entry->owner = registration->owner;
    entry->source = registration->source;
    entry->late = registration->late;
    registry->entry_count++;
    registry->added[entry->source]++;
    update_install(registry, place, entry,
                   (JrChange){.kind = JR_CHANGE_ADDED, .late = registration->late});
    return JR_REGISTRY_OK;
}

JrRegistryStatus jr_registry_remove(JrRegistry *registry, uint64_t start)
{
    JitEntry *entry = jr_registry_find(registry, start);
    if (!entry)
        return JR_REGISTRY_UNKNOWN_START;
    update_lift(registry, entry);
    update_dispose(registry, entry);
    return JR_REGISTRY_OK;
}

JrRegistryStatus jr_registry_move(JrRegistry *registry, uint64_t from, uint64_t to)
{
    JitEntry *entry = jr_registry_find(registry, from);
    if (!entry)
        return JR_REGISTRY_UNKNOWN_START;
    if (from == to)
        return JR_REGISTRY_OK;
    uint64_t end = to + (entry->end - entry->start);
    if (end <= to)
        return JR_REGISTRY_BAD_RANGE;
    if (!update_prepare(registry, jr_table_seek_address(&registry->live, to), to, end))
        return JR_REGISTRY_NO_MEMORY;

    update_lift(registry, entry);
    update_unlist(registry, entry);
    entry->start = to;
    entry->end = end;
    update_install(registry, jr_table_seek_address(&registry->live, to), entry,
                   (JrChange){.kind = JR_CHANGE_MOVED, .from = from});
    return JR_REGISTRY_OK;
}

JrRegistryStatus jr_registry_retire(JrRegistry *registry, uint64_t start, uint64_t end)
{
    if (end <= start)
        return JR_REGISTRY_BAD_RANGE;
    if (registry->live.count > 0) {
        JrPlace place = jr_table_seek_address(&registry->live, start);
        if (!update_prepare(registry, place, start, end))
            return JR_REGISTRY_NO_MEMORY;
        update_clear(registry, place, start, end, false);
    }
    jr_history_close(&registry->history, start, end, NULL);
    return JR_REGISTRY_OK;
}

void jr_registry_withdraw(JrRegistry *registry, uint32_t owner, uint64_t start, uint64_t end)
{
    JrTable *live = &registry->live;
    JrPlace place = jr_table_seek_address(live, start);
    for (const JrSlot *piece; (piece = jr_table_at(live, place)) && piece->start < end;) {
        JitEntry *entry = piece->item;
        if (entry->owner != owner) {
            place = jr_table_next(live, place);
            continue;
        }
        uint64_t resume = piece->end;
        update_lift(registry, entry);
        update_dispose(registry, entry);
        place = jr_table_seek(live, resume, 0);
    }
}
