/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The items of code mode's records, and an object's fingerprint. */
#include "jitreg/trace/code_items.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/varint.h"
#include "jitreg/trace/format.h"

/* An instruction's first byte. */
enum {
    ITEM_SIZE_MASK = 0x1F,
    ITEM_HAS_DISTANCE = 0x20,
    ITEM_HAS_FLAGS = 0x40,
    ITEM_HAS_POSITION = 0x80,
};

/* A count's first number. */
enum {
    ITEM_HAS_COUNT = 1,
    ITEM_HAS_TAKEN = 2,
    ITEM_SKIP_SHIFT = 2,
};

enum {
    FINGERPRINT_BLOCK = 16 * 1024,
    FINGERPRINT_BLOCKS = 128, /* at each end */
};

_Static_assert(JR_ITEM_MAX >= 2 + JR_INSTRUCTION_MAX + 4 * JR_VARINT_MAX, "an item fits");

uint8_t *jr_put_instruction(uint8_t *to, JrInstructionItem *last, const JrInstructionItem *item)
{
    uint8_t *head = to++;
    *head = item->size;
    if (item->address != last->address + last->size) {
        *head |= ITEM_HAS_DISTANCE;
        to = jr_put_varint(to, item->address - last->address);
    }
    if (item->flags) {
        *head |= ITEM_HAS_FLAGS;
        *to++ = item->flags;
    }
    if (item->file != last->file || item->line != last->line || item->inlined != last->inlined) {
        *head |= ITEM_HAS_POSITION;
        to = jr_put_varint(jr_put_varint(jr_put_varint(to, item->file), item->line), item->inlined);
    }
    jr_copy(to, item->bytes, item->size);
    *last = *item;
    return to + item->size;
}

bool jr_read_instruction(JrCursor *data, JrInstructionItem *item)
{
    uint8_t head = jr_read_u8(data);
    uint64_t distance = head & ITEM_HAS_DISTANCE ? jr_read_varint(data) : item->size;
    item->address += distance;
    item->size = head & ITEM_SIZE_MASK;
    item->flags = head & ITEM_HAS_FLAGS ? jr_read_u8(data) : 0;
    if (head & ITEM_HAS_POSITION) {
        item->file = jr_read_varint(data);
        item->line = jr_read_varint(data);
        item->inlined = jr_read_varint(data);
    }
    item->bytes = jr_read_bytes(data, item->size);
    return !data->failed && item->address >= distance && item->size &&
           item->size <= JR_INSTRUCTION_MAX;
}

uint8_t *jr_put_count(uint8_t *to, JrCountItem *last, const JrCountItem *item)
{
    bool has_count = item->count != last->count;
    to = jr_put_varint(to, (item->place - last->place - 1) << ITEM_SKIP_SHIFT |
                               (has_count ? ITEM_HAS_COUNT : 0) |
                               (item->taken ? ITEM_HAS_TAKEN : 0));
    to = has_count ? jr_put_varint(to, item->count) : to;
    *last = *item;
    return item->taken ? jr_put_varint(to, item->taken) : to;
}

bool jr_read_count(JrCursor *data, JrCountItem *item)
{
    uint64_t head = jr_read_varint(data);
    uint64_t before = item->place;
    item->place += (head >> ITEM_SKIP_SHIFT) + 1;
    item->count = head & ITEM_HAS_COUNT ? jr_read_varint(data) : item->count;
    item->taken = head & ITEM_HAS_TAKEN ? jr_read_varint(data) : 0;
    return !data->failed && item->place > before && item->taken <= item->count;
}

bool jr_object_fingerprint(JrObjectReader *read, void *context, uint64_t size,
                           uint64_t *fingerprint)
{
    const uint64_t reach = (uint64_t)FINGERPRINT_BLOCKS * FINGERPRINT_BLOCK;
    uint8_t block[FINGERPRINT_BLOCK];
    *fingerprint = 0;
    for (uint64_t offset = 0; offset < size; offset += sizeof block) {
        if (offset == reach && size - reach > reach)
            offset = size - reach;
        size_t part = size - offset < sizeof block ? (size_t)(size - offset) : sizeof block;
        if (!read(context, offset, block, part))
            return false;
        *fingerprint = *fingerprint * 3 + jr_trace_checksum(block, part);
    }
    return true;
}
