/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns events into the chunks of a trace. */
#include "jitreg/trace/encoder.h"

#include "jitreg/base/text.h"
#include "jitreg/base/varint.h"
#include "jitreg/trace/decoder.h"
#include "jitreg/trace/lz4.h"

enum {
    OPERATION_MAX = 1 + 3 * JR_VARINT_MAX,
    FUNCTION_ID_MAX = 4, /* bytes, as JR_FUNCTIONS_MAX is below 2^28 */
    SWITCH_MAX = 3 * OPERATION_MAX + JR_KEY_FRAMES_MAX * FUNCTION_ID_MAX, /* with its KEY */
    END_MAX = OPERATION_MAX,
};

_Static_assert(JR_CHUNK_LEAST == sizeof(JrChunkHeader) + END_MAX + 1, "a header, END and a zero");
_Static_assert((int)JR_CHUNK_MAX <= JR_LZ4_INPUT_MAX, "a chunk is one block");

/* Keeps the compiler from moving stores across it. */
static void order_stores(void)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

void jr_file_header_seal(JrFileHeader *header)
{
    jr_copy(header->magic, JR_TRACE_MAGIC, sizeof header->magic);
    header->version = JR_TRACE_VERSION;
    header->header_size = sizeof *header;
    header->checksum = jr_trace_checksum(header, offsetof(JrFileHeader, checksum));
}

void jr_chunk_seal(uint8_t *chunk, size_t size)
{
    const size_t covered = offsetof(JrChunkHeader, sequence);
    JrChunkHeader header;
    jr_copy(&header, chunk, sizeof header);
    header.size = (uint16_t)(size - sizeof header);
    header.flags |= JR_CHUNK_SEALED;
    jr_copy(chunk, &header, sizeof header);
    jr_store32(chunk + offsetof(JrChunkHeader, checksum),
               jr_trace_checksum(chunk + covered, size - covered));
}

size_t jr_chunk_compress(uint8_t *to, const uint8_t *chunk, size_t size)
{
    JrChunkHeader header;
    jr_copy(&header, chunk, sizeof header);
    size_t plain = size - sizeof header;
    size_t block =
        jr_lz4_compress(to + sizeof header, plain - plain / 16, chunk + sizeof header, plain);
    if (!block) {
        jr_copy(to, chunk, size);
        return size;
    }
    header.flags |= JR_CHUNK_COMPRESSED << JR_CHUNK_KIND_SHIFT;
    if (header.needs < JR_COMPRESSED_NEEDS)
        header.needs = JR_COMPRESSED_NEEDS;
    jr_copy(to, &header, sizeof header);
    return sizeof header + block;
}

size_t jr_chunk_expand(uint8_t *to, const uint8_t *chunk, size_t size)
{
    JrChunkHeader header;
    jr_copy(&header, chunk, sizeof header);
    if (header.flags >> JR_CHUNK_KIND_SHIFT != JR_CHUNK_COMPRESSED) {
        jr_copy(to, chunk, size);
        return size;
    }
    header.flags &= (1 << JR_CHUNK_KIND_SHIFT) - 1;
    jr_copy(to, &header, sizeof header);
    size_t plain = 0;
    bool is_whole = jr_lz4_expand(to + sizeof header, JR_CHUNK_MAX - sizeof header,
                                  chunk + sizeof header, size - sizeof header, &plain);
    return is_whole ? sizeof header + plain : 0;
}

/* Makes the operation whose operands end at `end` visible. */
static void commit(JrEncoder *encoder, JrOp op, uint8_t *end)
{
    order_stores();
    *encoder->next = (uint8_t)op;
    encoder->next = end;
}

static void put(JrEncoder *encoder, JrOp op, size_t count, const uint64_t *operands)
{
    uint8_t *to = encoder->next + 1;
    for (size_t i = 0; i < count; i++)
        to = jr_put_varint(to, operands[i]);
    commit(encoder, op, to);
}

static uint64_t step_to(JrEncoder *encoder, uint64_t time)
{
    uint64_t step = time > encoder->time ? time - encoder->time : 0;
    encoder->time += step;
    return step;
}

static void set_track(JrEncoder *encoder, JrEncodedStack *track)
{
    encoder->track = track;
    encoder->quick_end = track ? encoder->end - sizeof(uint64_t) : NULL;
}

static void put_key(JrEncoder *encoder)
{
    uint32_t functions[JR_KEY_FRAMES_MAX];
    uint64_t depth = 0;
    size_t count =
        encoder->hooks.list_frames(encoder->hooks.context, encoder->track, functions, &depth);
    size_t size = jr_varint_size(depth) + jr_varint_size(count);
    for (size_t i = 0; i < count; i++)
        size += jr_varint_size(functions[i]);
    uint8_t *to = jr_put_varint(jr_put_varint(encoder->next + 1, JR_RECORD_KEY), size);
    to = jr_put_varint(jr_put_varint(to, depth), count);
    while (count--)
        to = jr_put_varint(to, functions[count]);
    commit(encoder, JR_OP_RECORD, to);
    encoder->track->keyed_until = encoder->sequence;
}

static void put_switch(JrEncoder *encoder, uint64_t step)
{
    put(encoder, JR_OP_SWITCH, 3, (uint64_t[]){step, encoder->thread, encoder->track->id});
    if (encoder->track->keyed_until != encoder->sequence)
        put_key(encoder);
}

static size_t text_size(const char *text)
{
    return jr_text_cut(text, jr_length(text), JR_TEXT_MAX);
}

static size_t fields_size(const JrFields *fields)
{
    size_t size = 0;
    for (size_t i = 0; i < fields->count; i++)
        size += jr_varint_size(fields->numbers[i]);
    for (size_t i = 0; i < JR_COUNT(fields->texts) && fields->texts[i]; i++) {
        size_t length = text_size(fields->texts[i]);
        size += jr_varint_size(length) + length;
    }
    return size;
}

/* Gives the end of the fields, without making them visible. */
static uint8_t *put_fields(JrEncoder *encoder, const JrFields *fields, size_t size)
{
    uint8_t *to = jr_put_varint(jr_put_varint(encoder->next + 1, fields->kind), size);
    for (size_t i = 0; i < fields->count; i++)
        to = jr_put_varint(to, fields->numbers[i]);
    for (size_t i = 0; i < JR_COUNT(fields->texts) && fields->texts[i]; i++) {
        size_t length = text_size(fields->texts[i]);
        to = jr_put_varint(to, length);
        jr_copy(to, fields->texts[i], length);
        to += length;
    }
    if (fields->kind < JR_RECORD_FIRST_EVENT)
        encoder->chunk->flags |= JR_CHUNK_HAS_FACTS;
    return to;
}

static void put_record(JrEncoder *encoder, const JrFields *fields, size_t size)
{
    commit(encoder, JR_OP_RECORD, put_fields(encoder, fields, size));
}

size_t jr_chunk_end(uint8_t *chunk, size_t size, size_t most, JrEnd reason, uint64_t detail)
{
    JrChunkHeader *header = (JrChunkHeader *)(void *)chunk;
    JrCursor operations = jr_cursor(header + 1, size - sizeof *header);
    JrOperation operation;
    size_t kept = 0;
    while (jr_decode_operation(&operations, &operation) &&
           operations.offset <= most - JR_CHUNK_LEAST)
        kept = operations.offset;
    JrEncoder encoder = {.next = chunk + sizeof *header + kept, .chunk = header};
    jr_zero(encoder.next, END_MAX + 1);
    JrFields end = {JR_RECORD_END, 2, {reason, detail}, {NULL}};
    put_record(&encoder, &end, fields_size(&end));
    return (size_t)(encoder.next - chunk);
}

static JrRoom hand_over(JrEncoder *encoder, size_t needed)
{
    const uint8_t *chunk = (const uint8_t *)encoder->chunk;
    size_t size = chunk ? (size_t)(encoder->next - chunk) : 0;
    encoder->chunk = NULL;
    encoder->next = encoder->end = encoder->quick_end = NULL;
    return encoder->hooks.exchange(encoder->hooks.context, chunk, size, needed);
}

static void start_chunk(JrEncoder *encoder, const JrRoom *room)
{
    JrChunkHeader *chunk = (JrChunkHeader *)(void *)room->bytes;
    chunk->magic = 0;
    order_stores();
    jr_zero(room->bytes, room->size);
    chunk->sequence = encoder->sequence++;
    chunk->time = encoder->time;
    chunk->needs = encoder->needs;
    order_stores();
    chunk->magic = JR_CHUNK_MAGIC;
    encoder->chunk = chunk;
    encoder->next = room->bytes + sizeof *chunk;
    /* The last byte stays zero, to end the operations. */
    encoder->end = room->bytes + room->size - 1;
}

static void next_chunk(JrEncoder *encoder, size_t size)
{
    size_t needed = JR_CHUNK_LEAST + size + (encoder->track ? SWITCH_MAX : 0);
    JrEncodedStack *track = encoder->track;
    encoder->track = NULL;
    JrRoom room = hand_over(encoder, needed);
    if (!room.bytes || room.size < JR_CHUNK_LEAST)
        return;
    start_chunk(encoder, &room);
    if (!encoder->facts_only && (room.facts_only || room.size < needed)) {
        JrFields end = {JR_RECORD_END, 2, {room.reason, room.detail}, {NULL}};
        put_record(encoder, &end, fields_size(&end));
        encoder->facts_only = true;
    }
    if (track && !encoder->facts_only) {
        set_track(encoder, track);
        put_switch(encoder, 0);
    }
}

static bool fits(const JrEncoder *encoder, size_t size)
{
    return encoder->chunk && size <= (size_t)(encoder->end - encoder->next);
}

static bool make_room(JrEncoder *encoder, size_t size, bool is_fact)
{
    if (!encoder->chunk || (encoder->facts_only && !is_fact))
        return false;
    if (!fits(encoder, size))
        next_chunk(encoder, size);
    return fits(encoder, size) && (is_fact || !encoder->facts_only);
}

void jr_encoder_open(JrEncoder *encoder, const JrEncoderHooks *hooks, uint32_t sequence,
                     uint64_t time)
{
    *encoder = (JrEncoder){.time = time, .sequence = sequence, .hooks = *hooks};
    next_chunk(encoder, 0);
}

void jr_encoder_close(JrEncoder *encoder)
{
    if (encoder->chunk)
        hand_over(encoder, 0);
    encoder->track = NULL;
}

void jr_encoder_require(JrEncoder *encoder, uint8_t version)
{
    if (version > encoder->needs)
        encoder->needs = version;
    if (encoder->chunk)
        encoder->chunk->needs = encoder->needs;
}

void jr_encode_enter(JrEncoder *encoder, uint64_t time, uint32_t function)
{
    if (make_room(encoder, OPERATION_MAX, false) &&
        !jr_encode_enter_quickly(encoder, time, function))
        put(encoder, JR_OP_ENTER, 2, (uint64_t[]){step_to(encoder, time), function});
}

void jr_encode_exit(JrEncoder *encoder, uint64_t time)
{
    if (make_room(encoder, OPERATION_MAX, false) && !jr_encode_exit_quickly(encoder, time))
        put(encoder, JR_OP_EXIT, 1, (uint64_t[]){step_to(encoder, time)});
}

void jr_encode_jump(JrEncoder *encoder, uint64_t time, uint32_t function)
{
    if (make_room(encoder, OPERATION_MAX, false) &&
        !jr_encode_jump_quickly(encoder, time, function))
        put(encoder, JR_OP_JUMP, 2, (uint64_t[]){step_to(encoder, time), function});
}

static void put_step(JrEncoder *encoder, uint64_t time)
{
    if (time > encoder->time)
        put(encoder, JR_OP_STEP, 1, (uint64_t[]){step_to(encoder, time)});
}

void jr_encode_inherit(JrEncoder *encoder, uint64_t time, uint32_t function)
{
    if (!make_room(encoder, OPERATION_MAX, false))
        return;
    put_step(encoder, time);
    put(encoder, JR_OP_INHERIT, 1, (uint64_t[]){function});
}

void jr_encode_switch(JrEncoder *encoder, uint64_t time, uint32_t thread, JrEncodedStack *track)
{
    if (!make_room(encoder, SWITCH_MAX, false))
        return;
    encoder->thread = thread;
    set_track(encoder, track);
    put_switch(encoder, step_to(encoder, time));
}

void jr_encode_pause(JrEncoder *encoder, uint64_t time, JrPause reason, uint64_t syscall)
{
    if (make_room(encoder, OPERATION_MAX, false))
        put(encoder, JR_OP_PAUSE, 3, (uint64_t[]){step_to(encoder, time), reason, syscall});
    set_track(encoder, NULL);
}

void jr_encoder_leave_track(JrEncoder *encoder)
{
    set_track(encoder, NULL);
}

void jr_encode_record(JrEncoder *encoder, uint64_t time, const JrFields *fields)
{
    size_t size = fields_size(fields);
    if (make_room(encoder, OPERATION_MAX + size, fields->kind < JR_RECORD_FIRST_EVENT)) {
        if (!encoder->facts_only)
            put_step(encoder, time);
        put_record(encoder, fields, size);
    }
    if (fields->kind == JR_RECORD_STOP)
        set_track(encoder, NULL);
}

void jr_encode_data(JrEncoder *encoder, const JrFields *fields, const uint8_t *data, size_t size)
{
    size_t whole = fields_size(fields) + jr_varint_size(size) + size;
    if (!make_room(encoder, OPERATION_MAX + whole, fields->kind < JR_RECORD_FIRST_EVENT))
        return;
    uint8_t *to = jr_put_varint(put_fields(encoder, fields, whole), size);
    jr_copy(to, data, size);
    commit(encoder, JR_OP_RECORD, to + size);
}
