/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Watches are entered in both tables when opened, so that closing one cannot fail. */
#include "jitreg/registry/history.h"

#define HISTORY_STILL_OPEN UINT64_MAX

struct JrWatcher {
    JrWatcher *next;
    void *stack;
};

static JrWatch *history_open(JrHistory *history, uint64_t address)
{
    JrPlace place = jr_table_seek(&history->open, address, 0);
    const JrSlot *found = jr_table_at(&history->open, place);
    if (found && found->start == address)
        return found->item;

    const JrAllocator *allocator = history->pool->allocator;
    if (!jr_table_reserve(&history->open, allocator) || !jr_table_reserve(&history->all, allocator))
        return NULL;
    JrWatch *watch = jr_pool_take(history->pool, sizeof *watch);
    if (!watch)
        return NULL;
    *watch = (JrWatch){0};
    JrSlot slot = {address, HISTORY_STILL_OPEN, watch};
    jr_table_insert(&history->open, place, slot);
    jr_table_insert(&history->all, jr_table_seek(&history->all, slot.start, slot.end), slot);
    return watch;
}

JrWatch *jr_history_watch(JrHistory *history, uint64_t address, void *stack)
{
    JrWatch *watch = history_open(history, address);
    if (!watch || !stack || (watch->watchers && watch->watchers->stack == stack))
        return watch;
    JrWatcher *watcher = jr_pool_take(history->pool, sizeof *watcher);
    if (!watcher)
        return NULL;
    *watcher = (JrWatcher){watch->watchers, stack};
    watch->watchers = watcher;
    return watch;
}

static void history_freeze_watchers(JrHistory *history, JrWatch *watch, uint32_t epoch)
{
    while (watch->watchers) {
        JrWatcher *watcher = watch->watchers;
        watch->watchers = watcher->next;
        history->epochs.freeze(history->epochs.context, watcher->stack, epoch);
        jr_pool_give(history->pool, watcher, sizeof *watcher);
    }
}

void jr_history_close(JrHistory *history, uint64_t start, uint64_t end, JitEntry *entry)
{
    JrPlace place = jr_table_seek(&history->open, start, 0);
    const JrSlot *slot = jr_table_at(&history->open, place);
    if (!slot || slot->start >= end)
        return;

    uint32_t epoch = history->epochs.end_epoch(history->epochs.context);
    if (entry)
        entry->remembered = true;
    for (; slot && slot->start < end; slot = jr_table_at(&history->open, place)) {
        JrWatch *watch = slot->item;
        watch->closed = true;
        watch->entry = entry;
        watch->offset = entry ? slot->start - entry->start : 0;
        history_freeze_watchers(history, watch, epoch);
        jr_table_replace(&history->all, jr_table_seek(&history->all, slot->start, slot->end),
                         (JrSlot){slot->start, epoch, watch});
        place = jr_table_remove(&history->open, history->pool->allocator, place);
    }
}

void jr_history_mark_gone(JrHistory *history, uint64_t start, uint64_t end)
{
    const JrAllocator *allocator = history->pool->allocator;
    JrTable *gone = &history->gone;
    const JrSlot *slot;
    JrPlace place = jr_table_seek(gone, start, 0);
    while ((slot = jr_table_at(gone, place)) && slot->start < end)
        place = jr_table_remove(gone, allocator, place);
    for (place = jr_table_seek(&history->open, start, 0);
         (slot = jr_table_at(&history->open, place)) && slot->start < end &&
         jr_table_reserve(gone, allocator);
         place = jr_table_next(&history->open, place))
        jr_table_insert(gone, jr_table_seek(gone, slot->start, 0), *slot);
}

void jr_history_name_gone(JrHistory *history, JitEntry *entry)
{
    JrPlace place = jr_table_seek(&history->gone, entry->start, 0);
    for (const JrSlot *slot;
         (slot = jr_table_at(&history->gone, place)) && slot->start < entry->end;
         place = jr_table_next(&history->gone, place)) {
        JrWatch *watch = slot->item;
        if (watch->entry && !watch->named_after && !jr_history_is_buffer(watch->entry))
            continue;
        entry->remembered = watch->named_after = true;
        watch->entry = entry;
        watch->offset = slot->start - entry->start;
    }
}

const JrWatch *jr_history_find(const JrHistory *history, uint32_t epoch, uint64_t address)
{
    const JrSlot *slot = jr_table_at(&history->all, jr_table_seek(&history->all, address, epoch));
    return slot && slot->start == address ? slot->item : NULL;
}

void jr_history_free(JrHistory *history)
{
    jr_table_free(&history->open, history->pool->allocator);
    jr_table_free(&history->all, history->pool->allocator);
    jr_table_free(&history->gone, history->pool->allocator);
}
