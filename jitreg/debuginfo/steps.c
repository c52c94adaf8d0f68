/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Steps are kept in small delta-coded chunks. A change decodes the chunks at its two ends and
 * writes them anew. */
#include "jitreg/debuginfo/steps.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/varint.h"

enum {
    STEPS_PER_CHUNK = 64,
    /* A change leaves a part of at most two chunks, and adds two steps. */
    STEPS_EDITED_CHUNKS = 3,
    STEPS_EDITED = 2 * STEPS_PER_CHUNK + 2
};

typedef struct {
    uint64_t address;
    uint64_t value;
} Step;

/* For each step two varints: the distance from the last address, which begins as the slot's start;
 * then 0 for the value 0, or else one more than the zigzag difference from the last other value. */
typedef struct {
    uint16_t size; /* of the whole chunk */
    uint8_t bytes[];
} StepChunk;

typedef struct {
    const uint8_t *at, *end;
    uint64_t base;
    Step step;
} StepReader;

static StepReader steps_reader(const JrSlot *slot)
{
    const StepChunk *chunk = slot->item;
    return (StepReader){.at = chunk->bytes,
                        .end = (const uint8_t *)chunk + chunk->size,
                        .step.address = slot->start};
}

/* These bytes are our own, so they need no cursor. */
static inline uint64_t steps_read_number(StepReader *reader)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *reader->at++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
}

static inline bool steps_read(StepReader *reader)
{
    if (reader->at == reader->end)
        return false;
    reader->step.address += steps_read_number(reader);
    uint64_t code = steps_read_number(reader);
    if (code)
        reader->base += ((code - 1) >> 1) ^ -((code - 1) & 1);
    reader->step.value = code ? reader->base : 0;
    return true;
}

/* The slot's item is NULL when memory runs out. */
static JrSlot steps_pack(JrPool *pool, const Step *list, size_t count)
{
    uint8_t bytes[STEPS_PER_CHUNK * 2 * JR_VARINT_MAX];
    uint8_t *at = bytes;
    uint64_t base = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t change = list[i].value - base;
        at = jr_put_varint(at, i ? list[i].address - list[i - 1].address : 0);
        at = jr_put_varint(at, list[i].value ? (change << 1 ^ -(change >> 63)) + 1 : 0);
        if (list[i].value)
            base = list[i].value;
    }
    size_t size = sizeof(StepChunk) + (size_t)(at - bytes);
    StepChunk *chunk = jr_pool_take(pool, size);
    if (chunk) {
        chunk->size = (uint16_t)size;
        jr_copy(chunk->bytes, bytes, (size_t)(at - bytes));
    }
    return (JrSlot){list[0].address, 0, chunk};
}

static void steps_give(JrPool *pool, StepChunk *chunk)
{
    jr_pool_give(pool, chunk, chunk->size);
}

/* The last chunk that starts at or before `address`, or else the first. */
static JrPlace steps_find(const JrTable *chunks, uint64_t address)
{
    JrPlace place = jr_table_seek(chunks, address, UINT64_MAX);
    return place.row || place.index ? jr_table_previous(chunks, place) : place;
}

JrPlateau jr_steps_get(const JrSteps *steps, uint64_t address)
{
    JrPlace place = steps_find(&steps->chunks, address);
    const JrSlot *slot = jr_table_at(&steps->chunks, place);
    JrPlateau plateau = {0, UINT64_MAX};
    if (!slot)
        return plateau;
    for (StepReader reader = steps_reader(slot); steps_read(&reader);) {
        if (reader.step.address > address)
            return (JrPlateau){plateau.value, reader.step.address};
        plateau.value = reader.step.value;
    }
    slot = jr_table_at(&steps->chunks, jr_table_next(&steps->chunks, place));
    return (JrPlateau){plateau.value, slot ? slot->start : UINT64_MAX};
}

/* The chunks that a change touches, and the steps that take their place. */
typedef struct {
    JrPlace first;
    size_t chunk_count;
    bool reaches_end;
    Step list[STEPS_EDITED];
    size_t count;
} StepEdit;

static void steps_append(StepEdit *edit, Step step)
{
    if (step.value != (edit->count ? edit->list[edit->count - 1].value : 0))
        edit->list[edit->count++] = step;
}

static void steps_plan(const JrTable *chunks, StepEdit *edit, Step from, uint64_t end)
{
    /* Beginning with an earlier step shows whether the new one changes the value at all. */
    JrPlace place = edit->first = steps_find(chunks, from.address ? from.address - 1 : 0);
    edit->chunk_count = edit->count = 0;
    Step to = {end, 0};
    StepReader reader = {0};
    bool beyond = false;
    for (const JrSlot *slot; (slot = jr_table_at(chunks, place)) && !beyond;) {
        if (edit->chunk_count > 0 && slot->start > end)
            break;
        for (reader = steps_reader(slot); !beyond && steps_read(&reader);) {
            beyond = reader.step.address > end;
            if (reader.step.address < from.address)
                edit->list[edit->count++] = reader.step;
            if (!beyond)
                to.value = reader.step.value;
        }
        edit->chunk_count++;
        place = jr_table_next(chunks, place);
    }
    edit->reaches_end = !jr_table_at(chunks, place);
    steps_append(edit, from);
    steps_append(edit, to);
    for (; beyond; beyond = steps_read(&reader))
        edit->list[edit->count++] = reader.step;
}

/* Gives how many chunks it made, or SIZE_MAX when memory runs out. */
static size_t steps_pack_edit(JrPool *pool, const StepEdit *edit, JrSlot *slots)
{
    size_t count = (edit->count + STEPS_PER_CHUNK - 1) / STEPS_PER_CHUNK;
    for (size_t i = 0, done = 0; i < count; i++) {
        size_t left = edit->count - done;
        /* Growth at the very end leaves full chunks behind. */
        size_t size =
            edit->reaches_end && left > STEPS_PER_CHUNK ? STEPS_PER_CHUNK : left / (count - i);
        slots[i] = steps_pack(pool, edit->list + done, size);
        if (!slots[i].item) {
            while (i-- > 0)
                steps_give(pool, slots[i].item);
            return SIZE_MAX;
        }
        done += size;
    }
    return count;
}

bool jr_steps_set(JrSteps *steps, uint64_t start, uint64_t end, uint64_t value)
{
    if (end <= start || (value == 0 && jr_steps_are_zero(steps, start, end)))
        return true;
    JrTable *chunks = &steps->chunks;
    if (!jr_table_reserve(chunks, steps->pool->allocator))
        return false;
    StepEdit edit;
    steps_plan(chunks, &edit, (Step){start, value}, end);
    JrSlot slots[STEPS_EDITED_CHUNKS];
    size_t count = steps_pack_edit(steps->pool, &edit, slots);
    if (count == SIZE_MAX)
        return false;

    steps->changes++;
    size_t placed = 0;
    for (JrPlace place = edit.first; edit.chunk_count > 0; edit.chunk_count--) {
        steps_give(steps->pool, jr_table_at(chunks, place)->item);
        if (edit.chunk_count == 1 && count > 0)
            jr_table_replace(chunks, place, slots[placed++]);
        else
            place = jr_table_remove(chunks, steps->pool->allocator, place);
    }
    for (; placed < count; placed++)
        jr_table_insert(chunks, jr_table_seek(chunks, slots[placed].start, 0), slots[placed]);
    return true;
}

bool jr_steps_copy(JrSteps *to, uint64_t to_start, const JrSteps *from, uint64_t start,
                   uint64_t end)
{
    for (uint64_t at = start; at < end;) {
        JrPlateau plateau = jr_steps_get(from, at);
        uint64_t stop = plateau.end < end ? plateau.end : end;
        if (!jr_steps_set(to, at - start + to_start, stop - start + to_start, plateau.value))
            return false;
        at = stop;
    }
    return true;
}

void jr_steps_free(JrSteps *steps)
{
    JrTable *chunks = &steps->chunks;
    for (JrPlace place = {0}; jr_table_at(chunks, place); place = jr_table_next(chunks, place))
        steps_give(steps->pool, jr_table_at(chunks, place)->item);
    jr_table_free(chunks, steps->pool->allocator);
}
