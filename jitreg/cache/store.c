/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/cache/store.h"

#include "jitreg/base/bytes.h"
#include "jitreg/cache/digest.h"

enum {
    CHECKSUM_SIZE = 8,
    SLOT_SIZE = 16,
    TRAILER_SIZE = 16,
    BUFFER_SIZE = JR_STORE_ENTRY_MAX + CHECKSUM_SIZE,
    READ_AHEAD_MIN = 1 << 10,
    READ_AHEAD_MAX = 1 << 15,
    WORTH_REWRITING = 200
};

/* Where an entry is, with its checksum; and what this run has made of it. */
typedef struct {
    uint64_t key;
    uint32_t offset;
    uint32_t size : 30;
    uint32_t was_offered : 1;
    uint32_t has_fitted : 1;
} Slot;

typedef struct {
    Slot *slots;
    size_t count, capacity;
} Index;

struct JrStore {
    const JrAllocator *allocator;
    JrStoreFiles files;
    uint64_t identity, size_limit;
    bool is_damaged, has_failed;

    Index old, new;
    JrMap positions; /* from a key with its variant, to 1 + its place in `old`; or to IS_NEW */
    uint64_t old_entries_size, new_size;

    uint8_t input[BUFFER_SIZE];
    uint64_t input_offset;
    size_t input_size, read_ahead;
    uint8_t output[BUFFER_SIZE];
    size_t output_size;
};

static const uint64_t IS_NEW = UINT64_MAX;

/* ---- Reading ---- */

static void declare_damage(JrStore *store)
{
    store->is_damaged = true;
    store->old.count = 0;
}

/* A run uses entries in nearly the order of the run that wrote them. */
static const uint8_t *fetch(JrStore *store, uint64_t offset, size_t size, uint64_t end)
{
    uint64_t into = offset - store->input_offset;
    if (offset >= store->input_offset && into + size <= store->input_size)
        return store->input + into;
    if (into > 2 * (uint64_t)store->input_size)
        store->read_ahead = READ_AHEAD_MIN;
    else if (store->read_ahead < READ_AHEAD_MAX)
        store->read_ahead *= 2;
    size_t wanted = size > store->read_ahead ? size : store->read_ahead;
    wanted = wanted < end - offset ? wanted : (size_t)(end - offset);
    bool has_read = store->files.read_old(store->files.context, store->input, wanted, offset);
    store->input_offset = offset;
    store->input_size = has_read ? wanted : 0;
    return has_read ? store->input : NULL;
}

static uint64_t checksum(const JrStore *store, uint64_t key, const void *bytes, size_t size)
{
    return jr_digest(jr_digest_word(store->identity, key), bytes, size);
}

/* Gives the entry with its checksum, or NULL. */
static const uint8_t *fetch_entry(JrStore *store, const Slot *slot)
{
    const uint8_t *bytes = fetch(store, slot->offset, slot->size, store->old_entries_size);
    if (bytes && jr_load64(bytes) ==
                     checksum(store, slot->key, bytes + CHECKSUM_SIZE, slot->size - CHECKSUM_SIZE))
        return bytes;
    declare_damage(store);
    return NULL;
}

static bool append_slot(JrStore *store, Index *index, Slot slot, uint64_t position)
{
    store->has_failed |=
        !JR_RESERVE(store->allocator, index->slots, index->capacity, index->count + 1) ||
        (position && !jr_map_put(&store->positions, store->allocator, slot.key, position));
    if (!store->has_failed)
        index->slots[index->count++] = slot;
    return !store->has_failed;
}

static bool read_index(JrStore *store, uint64_t size)
{
    if (size < TRAILER_SIZE || size > JR_STORE_SIZE_MAX)
        return false;
    const uint8_t *trailer = fetch(store, size - TRAILER_SIZE, TRAILER_SIZE, size);
    if (!trailer || jr_load64(trailer + 8) > (size - TRAILER_SIZE) / SLOT_SIZE)
        return false;
    uint64_t expected = jr_load64(trailer);
    uint64_t count = jr_load64(trailer + 8);
    uint64_t sum = store->identity;
    uint64_t end_of_entries = 0;
    store->old_entries_size = size - TRAILER_SIZE - count * SLOT_SIZE;
    for (uint64_t i = 0; i < count; i++) {
        const uint8_t *at = fetch(store, store->old_entries_size + i * SLOT_SIZE, SLOT_SIZE, size);
        if (!at)
            return false;
        sum = jr_digest(sum, at, SLOT_SIZE);
        uint32_t entry_size = jr_load32(at + 12);
        if (jr_load32(at + 8) != end_of_entries || entry_size < CHECKSUM_SIZE ||
            entry_size > BUFFER_SIZE)
            return false;
        Slot slot = {.key = jr_load64(at), .offset = jr_load32(at + 8), .size = entry_size};
        end_of_entries += entry_size;
        if (!append_slot(store, &store->old, slot, i + 1))
            return false;
    }
    return sum == expected && end_of_entries == store->old_entries_size;
}

JrStore *jr_store_open(const JrAllocator *allocator, JrStoreFiles files, uint64_t identity,
                       uint64_t old_size, uint64_t size_limit)
{
    JrStore *store = jr_alloc(allocator, 1, sizeof *store);
    if (!store)
        return NULL;
    store->allocator = allocator;
    store->files = files;
    store->identity = identity;
    store->size_limit = size_limit < JR_STORE_SIZE_MAX ? size_limit : JR_STORE_SIZE_MAX;
    store->read_ahead = READ_AHEAD_MIN;
    if (old_size > 0 && !read_index(store, old_size))
        declare_damage(store);
    if (!store->has_failed)
        return store;
    jr_store_close(store);
    return NULL;
}

void jr_store_close(JrStore *store)
{
    jr_free(store->allocator, store->old.slots);
    jr_free(store->allocator, store->new.slots);
    jr_map_free(&store->positions, store->allocator);
    jr_free(store->allocator, store);
}

bool jr_store_is_damaged(const JrStore *store)
{
    return store->is_damaged;
}

bool jr_store_find(JrStore *store, uint64_t key,
                   bool (*fits)(void *context, const uint8_t *bytes, size_t size), void *context)
{
    for (unsigned variant = 0; variant < JR_STORE_VARIANTS; variant++) {
        uint64_t position = jr_map_get(&store->positions, key + variant);
        if (position - 1 >= store->old.count)
            continue;
        Slot *slot = &store->old.slots[position - 1];
        const uint8_t *bytes = fetch_entry(store, slot);
        if (!bytes)
            return false;
        slot->was_offered = true;
        if (fits(context, bytes + CHECKSUM_SIZE, slot->size - CHECKSUM_SIZE)) {
            slot->has_fitted = true;
            return true;
        }
    }
    return false;
}

/* ---- Writing ---- */

static void flush(JrStore *store)
{
    store->has_failed =
        store->has_failed ||
        !store->files.append_to_new(store->files.context, store->output, store->output_size);
    store->output_size = 0;
}

static uint8_t *output_room(JrStore *store, size_t size)
{
    if (store->output_size + size > BUFFER_SIZE)
        flush(store);
    store->output_size += size;
    return store->output + store->output_size - size;
}

/* Gives the room for an entry of `size` bytes with its checksum, or NULL. */
static uint8_t *new_entry(JrStore *store, uint64_t key, size_t size, uint64_t position)
{
    uint64_t index_size = ((uint64_t)store->new.count + 1) * SLOT_SIZE + TRAILER_SIZE;
    Slot slot = {.key = key, .offset = (uint32_t)store->new_size, .size = (uint32_t)size};
    if (store->new_size + size + index_size > store->size_limit ||
        !append_slot(store, &store->new, slot, position))
        return NULL;
    store->new_size += size;
    return output_room(store, size);
}

/* A free variant of the key; or else one that has been no use so far. */
static bool choose_variant(const JrStore *store, uint64_t *key)
{
    uint64_t first = *key;
    bool is_chosen = false;
    for (unsigned variant = 0; variant < JR_STORE_VARIANTS; variant++) {
        uint64_t position = jr_map_get(&store->positions, first + variant);
        if (position == IS_NEW)
            continue;
        bool is_free = position - 1 >= store->old.count;
        if (is_free || !store->old.slots[position - 1].has_fitted) {
            *key = first + variant;
            is_chosen = true;
        }
        if (is_free)
            break;
    }
    return is_chosen;
}

void jr_store_add(JrStore *store, uint64_t key, const void *bytes, size_t size)
{
    if (size > JR_STORE_ENTRY_MAX || !choose_variant(store, &key))
        return;
    uint8_t *room = new_entry(store, key, CHECKSUM_SIZE + size, IS_NEW);
    if (!room)
        return;
    jr_store64(room, checksum(store, key, bytes, size));
    jr_copy(room + CHECKSUM_SIZE, bytes, size);
}

/* Copies the old entries that this run has used, or those that it has not come to. */
static void carry_over(JrStore *store, bool used)
{
    for (size_t i = 0; i < store->old.count; i++) {
        const Slot *slot = &store->old.slots[i];
        if ((used ? !slot->has_fitted : slot->was_offered) ||
            jr_map_get(&store->positions, slot->key) != i + 1)
            continue;
        const uint8_t *bytes = fetch_entry(store, slot);
        uint8_t *room = bytes ? new_entry(store, slot->key, slot->size, 0) : NULL;
        if (room)
            jr_copy(room, bytes, slot->size);
    }
}

JrStoreEnd jr_store_finish(JrStore *store)
{
    if (!store->has_failed && !store->is_damaged &&
        store->new.count <= store->old.count / WORTH_REWRITING)
        return JR_STORE_UNCHANGED;
    carry_over(store, true);
    carry_over(store, false);
    uint64_t sum = store->identity;
    for (size_t i = 0; i < store->new.count; i++) {
        uint8_t *room = output_room(store, SLOT_SIZE);
        jr_store64(room, store->new.slots[i].key);
        jr_store32(room + 8, store->new.slots[i].offset);
        jr_store32(room + 12, store->new.slots[i].size);
        sum = jr_digest(sum, room, SLOT_SIZE);
    }
    uint8_t *trailer = output_room(store, TRAILER_SIZE);
    jr_store64(trailer, sum);
    jr_store64(trailer + 8, store->new.count);
    flush(store);
    return store->has_failed ? JR_STORE_FAILED : JR_STORE_COMPLETE;
}
