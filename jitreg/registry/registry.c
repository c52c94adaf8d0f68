/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A registry's life cycle, and everything that leaves its ranges as they are. */
#include "jitreg/registry/registry.h"

void jr_registry_init(JrRegistry *registry, const JrAllocator *allocator, JrRegistryHost host)
{
    *registry = (JrRegistry){
        .host = host,
        .limit = JR_REGISTRY_LIMIT,
        .history = {.pool = &registry->pool, .epochs = host.epochs},
        .pool = {.allocator = allocator},
    };
}

/* JrMap holds numbers. */
static void *attachment_pointer(uint64_t value)
{
    return (void *)(uintptr_t)value;
}

static void attachment_release(const JrRegistry *registry, JrAttachmentKind kind, uint64_t value)
{
    if (value && registry->host.release_attachment)
        registry->host.release_attachment(registry->host.context, kind, attachment_pointer(value));
}

void jr_registry_free(JrRegistry *registry)
{
    const JrAllocator *allocator = registry->pool.allocator;
    for (JrAttachmentKind kind = 0; kind < JR_ATTACHMENT_KINDS; kind++) {
        JrMap *map = &registry->attachments[kind];
        for (size_t i = 0; i < map->capacity; i++)
            attachment_release(registry, kind, map->slots[i].value);
        jr_map_free(map, allocator);
    }
    jr_table_free(&registry->live, allocator);
    jr_table_free(&registry->headless, allocator);
    jr_history_free(&registry->history);
    jr_pool_free(&registry->pool);
}

const JrSlot *jr_registry_piece(const JrRegistry *registry, uint64_t address)
{
    const JrTable *live = &registry->live;
    const JrSlot *piece = jr_table_at(live, jr_table_seek_address(live, address));
    return piece && piece->start <= address ? piece : NULL;
}

JitEntry *jr_registry_find(const JrRegistry *registry, uint64_t start)
{
    const JrSlot *piece = jr_registry_piece(registry, start);
    if (piece && ((const JitEntry *)piece->item)->start == start)
        return piece->item;

    /* Of two live entries with one start the newer is the shorter, or it would have covered the
     * other whole. So the first in the table is the newest. */
    const JrTable *headless = &registry->headless;
    const JrSlot *slot = jr_table_at(headless, jr_table_seek(headless, start, 0));
    return slot && slot->start == start ? slot->item : NULL;
}

const JitEntry *jr_registry_resolve(const JrRegistry *registry, uint32_t epoch, uint64_t address,
                                    uint64_t *offset)
{
    const JrWatch *watch = jr_history_find(&registry->history, epoch, address);
    if (watch && watch->closed) {
        *offset = watch->offset;
        return watch->entry;
    }
    const JrSlot *piece = jr_registry_piece(registry, address);
    const JitEntry *entry = piece ? piece->item : NULL;
    *offset = entry ? address - entry->start : 0;
    return entry;
}

bool jr_registry_attach(JrRegistry *registry, JitEntry *entry, JrAttachmentKind kind, void *data)
{
    if (!jr_map_put(&registry->attachments[kind], registry->pool.allocator, (uintptr_t)entry,
                    (uintptr_t)data))
        return false;
    entry->attached = true;
    return true;
}

void *jr_registry_attachment(const JrRegistry *registry, const JitEntry *entry,
                             JrAttachmentKind kind)
{
    if (!entry->attached)
        return NULL;
    return attachment_pointer(jr_map_get(&registry->attachments[kind], (uintptr_t)entry));
}

void jr_registry_detach(JrRegistry *registry, const JitEntry *entry)
{
    for (JrAttachmentKind kind = 0; entry->attached && kind < JR_ATTACHMENT_KINDS; kind++)
        attachment_release(registry, kind,
                           jr_map_remove(&registry->attachments[kind], (uintptr_t)entry));
}

const char *jr_registry_cause(JrRegistryStatus status)
{
    switch (status) {
    case JR_REGISTRY_EMPTY_NAME:
        return "the name is empty";
    case JR_REGISTRY_BAD_RANGE:
        return "the range is empty or reversed (end <= start)";
    case JR_REGISTRY_UNKNOWN_START:
        return "unknown start: no live entry was registered there";
    case JR_REGISTRY_FULL:
        return "the limit of 33,554,432 live entries is reached";
    case JR_REGISTRY_NO_MEMORY:
        return "out of memory";
    case JR_REGISTRY_OK:
        break;
    }
    return "no error";
}
