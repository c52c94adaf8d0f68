/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each thread's steps are a stream of varints, in a chain of blocks. */
#include "jitreg/cli/parting/steps.h"

#include <stdlib.h>
#include <unistd.h>

#include "jitreg/base/map.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/files/spool.h"

/* A step's first number. The function lies above these bits. */
enum {
    IS_EXIT = 1,
    IS_CUT = 2,
    HAS_VALUES = 4,
    HAS_PLACE = 8, /* its track and depth do not follow from the step before */
    FUNCTION_SHIFT = 4,
};

typedef struct {
    uint64_t next; /* its offset */
    uint8_t bytes[4096 - sizeof(uint64_t)];
} Block;

typedef struct {
    uint32_t thread;
    uint64_t count; /* of steps that are put and not taken */
    uint64_t first; /* the offsets of its first block, and of the one being filled */
    uint64_t last;
    bool is_being_read;
    JrStep before; /* with the number of open frames as its depth */
    size_t used;
    Block block;
} Stream;

struct JrSteps {
    int spool;
    uint64_t size;
    JrMap streams; /* by thread */
    Stream *latest;
    JrValues *values;
};

JrSteps *jr_steps_new(void)
{
    JrSteps *steps = jr_alloc(&jr_heap, 1, sizeof *steps);
    steps->spool = jr_spool_open();
    steps->values = jr_alloc(&jr_heap, 1, jr_values_size(JR_ARGUMENTS_MAX));
    return steps;
}

void jr_steps_free(JrSteps *steps)
{
    for (size_t i = 0; i < steps->streams.capacity; i++)
        free((void *)(uintptr_t)steps->streams.slots[i].value);
    jr_map_free(&steps->streams, &jr_heap);
    close(steps->spool);
    free(steps->values);
    free(steps);
}

static uint64_t reserve_block(JrSteps *steps)
{
    steps->size += sizeof(Block);
    return steps->size - sizeof(Block);
}

static Stream *find_stream(JrSteps *steps, uint32_t thread)
{
    if (steps->latest && steps->latest->thread == thread)
        return steps->latest;
    Stream *stream = (Stream *)(uintptr_t)jr_map_get(&steps->streams, thread);
    if (!stream) {
        stream = jr_alloc(&jr_heap, 1, sizeof *stream);
        stream->thread = thread;
        stream->first = stream->last = reserve_block(steps);
        jr_map_put(&steps->streams, &jr_heap, thread, (uintptr_t)stream);
    }
    return steps->latest = stream;
}

static void put(JrSteps *steps, Stream *stream, uint64_t number)
{
    do {
        if (stream->used == sizeof stream->block.bytes) {
            stream->block.next = reserve_block(steps);
            jr_spool_write(steps->spool, stream->last, &stream->block, sizeof stream->block);
            stream->last = stream->block.next;
            stream->used = 0;
        }
        stream->block.bytes[stream->used++] = (uint8_t)(number > 0x7F ? number | 0x80 : number);
    } while (number >>= 7);
}

static uint64_t take(const JrSteps *steps, Stream *stream)
{
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        if (stream->used == sizeof stream->block.bytes) {
            jr_spool_read(steps->spool, stream->block.next, &stream->block, sizeof stream->block);
            stream->used = 0;
        }
        uint8_t byte = stream->block.bytes[stream->used++];
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte <= 0x7F)
            return number;
    }
}

static void put_values(JrSteps *steps, Stream *stream, const JrValues *values)
{
    put(steps, stream, values->count);
    for (const JrValue *value = values->items; value < values->items + values->count; value++) {
        put(steps, stream, value->type);
        put(steps, stream, value->state);
        put(steps, stream, value->bits);
        const char *c = value->text;
        do
            put(steps, stream, (uint8_t)*c);
        while (*c++);
    }
}

static const JrValues *take_values(const JrSteps *steps, Stream *stream)
{
    JrValues *values = steps->values;
    values->count = take(steps, stream);
    for (JrValue *value = values->items; value < values->items + values->count; value++) {
        value->type = (uint8_t)take(steps, stream);
        value->state = (uint8_t)take(steps, stream);
        value->bits = take(steps, stream);
        char *c = value->text;
        do
            *c = (char)take(steps, stream);
        while (*c++);
    }
    return values;
}

static void pass(Stream *stream, const JrStep *step)
{
    stream->before = *step;
    stream->before.depth += !step->is_exit;
}

void jr_steps_put(JrSteps *steps, uint32_t thread, const JrStep *step)
{
    Stream *stream = find_stream(steps, thread);
    bool has_place =
        step->track != stream->before.track || step->depth != stream->before.depth - step->is_exit;
    put(steps, stream,
        (uint64_t)step->function << FUNCTION_SHIFT | (step->is_exit ? IS_EXIT : 0) |
            (step->is_cut ? IS_CUT : 0) | (step->values ? HAS_VALUES : 0) |
            (has_place ? HAS_PLACE : 0));
    put(steps, stream, step->time - stream->before.time);
    if (has_place) {
        put(steps, stream, step->track);
        put(steps, stream, step->depth);
    }
    if (step->values)
        put_values(steps, stream, step->values);
    pass(stream, step);
    stream->count++;
}

static void rewind_stream(const JrSteps *steps, Stream *stream)
{
    if (stream->first != stream->last) {
        jr_spool_write(steps->spool, stream->last, &stream->block, sizeof stream->block);
        jr_spool_read(steps->spool, stream->first, &stream->block, sizeof stream->block);
    }
    stream->is_being_read = true;
    stream->before = (JrStep){0};
    stream->used = 0;
}

bool jr_steps_take(JrSteps *steps, uint32_t thread, JrStep *step)
{
    Stream *stream = find_stream(steps, thread);
    if (!stream->count)
        return false;
    if (!stream->is_being_read)
        rewind_stream(steps, stream);
    uint64_t head = take(steps, stream);
    step->is_exit = head & IS_EXIT;
    step->is_cut = head & IS_CUT;
    step->function = (uint32_t)(head >> FUNCTION_SHIFT);
    step->time = stream->before.time + take(steps, stream);
    step->track = head & HAS_PLACE ? (uint32_t)take(steps, stream) : stream->before.track;
    step->depth =
        head & HAS_PLACE ? (uint32_t)take(steps, stream) : stream->before.depth - step->is_exit;
    step->values = head & HAS_VALUES ? take_values(steps, stream) : NULL;
    pass(stream, step);
    stream->count--;
    return true;
}

bool jr_steps_find_rest(const JrSteps *steps, uint32_t *thread)
{
    bool found = false;
    for (size_t i = 0; i < steps->streams.capacity; i++) {
        const Stream *stream = (const Stream *)(uintptr_t)steps->streams.slots[i].value;
        if (stream && stream->count && (!found || stream->thread < *thread)) {
            *thread = stream->thread;
            found = true;
        }
    }
    return found;
}
