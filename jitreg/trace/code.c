/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decodes the records of code mode. */
#include "jitreg/trace/code.h"

typedef struct {
    JrCodeTables *tables;
    JrTrace *trace;
    const JrMap *threads;
    /* From the file's ids to indexes; for bodies, plus one. */
    JrMap objects;
    JrMap inlinings;
    JrMap emitter_frames;
    JrMap bodies;
    bool failed; /* memory ran out */
} CodeDecoder;

/* Each reader of a record gives false if that is malformed. */
static bool out_of_memory(CodeDecoder *decoder)
{
    decoder->failed = true;
    return true;
}

static uint32_t path_text(const CodeDecoder *decoder, uint64_t id)
{
    return (uint32_t)jr_map_get(&decoder->trace->paths, id);
}

static JrDecodedBody *read_body_id(const CodeDecoder *decoder, JrCursor *fields)
{
    uint64_t place = jr_map_get(&decoder->bodies, jr_decode_number(fields));
    return place ? &decoder->tables->bodies[place - 1] : NULL;
}

static JrCursor read_data(JrCursor *fields)
{
    uint64_t size = jr_decode_number(fields);
    return jr_read_slice(fields, size);
}

static bool read_object(CodeDecoder *decoder, JrCursor *fields)
{
    JrCodeTables *tables = decoder->tables;
    uint64_t id = jr_decode_number(fields);
    JrCodeObject object = {.path = path_text(decoder, jr_decode_number(fields))};
    object.size = jr_decode_number(fields);
    object.fingerprint = jr_decode_number(fields);
    size_t index = jr_strings_add(&tables->object_ids, tables->allocator, (const char *)&object,
                                  sizeof object);
    if (!index ||
        !JR_RESERVE(tables->allocator, tables->objects, tables->object_capacity, index + 1) ||
        !jr_map_put(&decoder->objects, tables->allocator, id, index))
        return out_of_memory(decoder);
    tables->objects[index] = object;
    return true;
}

static bool read_inlined(CodeDecoder *decoder, JrCursor *fields)
{
    JrCodeTables *tables = decoder->tables;
    uint64_t id = jr_decode_number(fields);
    uint64_t outer = jr_decode_number(fields);
    JrInlining call = {.outer = (uint32_t)jr_map_get(&decoder->inlinings, outer)};
    call.file = path_text(decoder, jr_decode_number(fields));
    call.line = (uint32_t)jr_decode_number(fields);
    size_t size = 0;
    const char *name = jr_decode_text(fields, &size);
    call.name = jr_functions_add_text(decoder->trace->functions, name, size);
    size_t depth = 1;
    for (uint32_t at = call.outer; at; at = tables->inlinings[at].outer)
        depth++;
    if (!id || (outer && !call.outer) || depth > JR_INLINED_MAX)
        return false;
    size_t index =
        jr_strings_add(&tables->inlining_ids, tables->allocator, (const char *)&call, sizeof call);
    if (!index ||
        !JR_RESERVE(tables->allocator, tables->inlinings, tables->inlining_capacity, index + 1) ||
        !jr_map_put(&decoder->inlinings, tables->allocator, id, index))
        return out_of_memory(decoder);
    tables->inlinings[index] = call;
    return true;
}

static bool read_body(CodeDecoder *decoder, JrCursor *fields)
{
    JrCodeTables *tables = decoder->tables;
    uint64_t id = jr_decode_number(fields);
    JrDecodedBody body = {.function = jr_trace_function(decoder->trace, jr_decode_number(fields))};
    body.start = jr_decode_number(fields);
    body.end = body.start + jr_decode_number(fields);
    body.checksum = jr_decode_number(fields);
    body.object = (uint32_t)jr_map_get(&decoder->objects, jr_decode_number(fields));
    body.offset = jr_decode_number(fields);
    body.bias = jr_decode_number(fields);
    if (body.end <= body.start)
        return false;
    size_t place = tables->body_count + 1;
    if (!body.function ||
        !JR_RESERVE(tables->allocator, tables->bodies, tables->body_capacity, place) ||
        !jr_map_put(&decoder->bodies, tables->allocator, id, place))
        return out_of_memory(decoder);
    tables->bodies[tables->body_count++] = body;
    return true;
}

static bool read_bytes(CodeDecoder *decoder, JrCursor *fields)
{
    JrDecodedBody *body = read_body_id(decoder, fields);
    uint64_t offset = jr_decode_number(fields);
    JrCursor data = read_data(fields);
    if (!body || data.failed || offset != body->byte_count ||
        data.size > body->end - body->start - offset)
        return false;
    if (!JR_RESERVE(decoder->tables->allocator, body->bytes, body->byte_capacity,
                    body->byte_count + data.size))
        return out_of_memory(decoder);
    if (data.size)
        jr_copy(body->bytes + body->byte_count, data.bytes, data.size);
    body->byte_count += data.size;
    return true;
}

static bool read_instructions(CodeDecoder *decoder, JrCursor *fields)
{
    JrDecodedBody *body = read_body_id(decoder, fields);
    uint64_t first = jr_decode_number(fields);
    uint64_t count = jr_decode_number(fields);
    JrCursor data = read_data(fields);
    if (!body || first != body->count || count > jr_cursor_left(&data) / 2)
        return false;
    if (!JR_RESERVE(decoder->tables->allocator, body->instructions, body->capacity,
                    body->count + count))
        return out_of_memory(decoder);
    JrInstructionItem item = {.address = body->start};
    JrInstruction next = {.address = first ? body->instructions[first - 1].address : 0};
    while (count--) {
        JrInstructionItem last = item;
        if (!jr_read_instruction(&data, &item) || item.address < next.address ||
            item.address >= body->end)
            return false;
        if (item.file != last.file)
            next.file = path_text(decoder, item.file);
        if (item.inlined != last.inlined)
            next.inlining = (uint32_t)jr_map_get(&decoder->inlinings, item.inlined);
        next.address = item.address;
        next.line = (uint32_t)item.line;
        next.flags = item.flags;
        next.size = item.size;
        body->instructions[body->count] = next;
        jr_copy(body->instructions[body->count++].bytes, item.bytes, item.size);
    }
    return true;
}

static bool read_emitter(CodeDecoder *decoder, JrCursor *fields)
{
    JrCodeTables *tables = decoder->tables;
    uint64_t id = jr_decode_number(fields);
    uint64_t caller = jr_decode_number(fields);
    tables->tracks_emitters = true;
    if (!id)
        return true;
    JrEmitterFrame frame = {jr_trace_function(decoder->trace, jr_decode_number(fields)),
                            (uint32_t)jr_map_get(&decoder->emitter_frames, caller)};
    if (caller && !frame.caller)
        return false;
    size_t index = frame.function ? jr_strings_add(&tables->emitter_frame_ids, tables->allocator,
                                                   (const char *)&frame, sizeof frame)
                                  : 0;
    if (!index ||
        !JR_RESERVE(tables->allocator, tables->emitter_frames, tables->emitter_frame_capacity,
                    index + 1) ||
        !jr_map_put(&decoder->emitter_frames, tables->allocator, id, index))
        return out_of_memory(decoder);
    tables->emitter_frames[index] = frame;
    return true;
}

static bool read_emitted(CodeDecoder *decoder, JrCursor *fields)
{
    JrCodeTables *tables = decoder->tables;
    JrDecodedBody *body = read_body_id(decoder, fields);
    uint64_t index = jr_decode_number(fields);
    JrCursor data = read_data(fields);
    if (!body || index >= body->count)
        return false;
    JrEmitter parts[JR_INSTRUCTION_MAX];
    size_t count = 0;
    for (uint64_t left = body->instructions[index].size; left; left -= parts[count++].size) {
        uint64_t size = jr_read_varint(&data);
        uint64_t id = jr_read_varint(&data);
        parts[count] =
            (JrEmitter){(uint32_t)jr_map_get(&decoder->emitter_frames, id), (uint32_t)size, 0};
        if (data.failed || !size || size > left || (id && !parts[count].frame))
            return false;
    }
    uint32_t list = 0;
    while (count--) {
        parts[count].next = list;
        list = jr_strings_add(&tables->emitter_ids, tables->allocator, (const char *)&parts[count],
                              sizeof *parts);
        if (!list || !JR_RESERVE(tables->allocator, tables->emitters, tables->emitter_capacity,
                                 list + (size_t)1))
            return out_of_memory(decoder);
        tables->emitters[list] = parts[count];
    }
    body->instructions[index].emitters = list;
    return true;
}

static bool read_counts(const CodeDecoder *decoder, JrCursor *fields)
{
    JrDecodedBody *body = read_body_id(decoder, fields);
    if (!body)
        return false;
    body->calls += jr_decode_number(fields);
    JrCursor data = read_data(fields);
    for (JrCountItem item = {0}; jr_cursor_left(&data);) {
        if (!jr_read_count(&data, &item) || item.place > body->count)
            return false;
        body->instructions[item.place - 1].count += item.count;
        body->instructions[item.place - 1].taken += item.taken;
    }
    return !data.failed;
}

static bool read_calls(CodeDecoder *decoder, JrCursor *fields)
{
    JrCodeTables *tables = decoder->tables;
    JrDecodedBody *body = read_body_id(decoder, fields);
    uint64_t index = jr_decode_number(fields);
    JrCodeCall call = {.address = jr_decode_number(fields)};
    call.function = jr_trace_function(decoder->trace, jr_decode_number(fields));
    uint64_t flags = jr_decode_number(fields);
    call.is_jump = flags & JR_CALLS_JUMP;
    call.is_entry = flags & JR_CALLS_ENTRY;
    call.count = jr_decode_number(fields);
    if (!body || index >= body->count || !call.count)
        return false;
    if (!call.function || tables->last_call == UINT32_MAX ||
        !JR_RESERVE(tables->allocator, tables->calls, tables->call_capacity, tables->last_call + 2))
        return out_of_memory(decoder);
    call.next = body->instructions[index].first_call;
    tables->calls[++tables->last_call] = call;
    body->instructions[index].first_call = (uint32_t)tables->last_call;
    body->instructions[index].call_count++;
    return true;
}

static bool is_wanted(const CodeDecoder *decoder, JrCursor *fields)
{
    uint64_t thread = jr_decode_number(fields);
    return !decoder->threads || jr_map_get(decoder->threads, thread);
}

static bool read_record(CodeDecoder *decoder, uint64_t kind, JrCursor *fields)
{
    switch (kind) {
    case JR_RECORD_OBJECT:
        return read_object(decoder, fields);
    case JR_RECORD_INLINED:
        return read_inlined(decoder, fields);
    case JR_RECORD_BODY:
        return read_body(decoder, fields);
    case JR_RECORD_BYTES:
        return read_bytes(decoder, fields);
    case JR_RECORD_INSTRUCTIONS:
        return read_instructions(decoder, fields);
    case JR_RECORD_EMITTER:
        return read_emitter(decoder, fields);
    case JR_RECORD_EMITTED:
        return read_emitted(decoder, fields);
    case JR_RECORD_COUNTS:
        return !is_wanted(decoder, fields) || read_counts(decoder, fields);
    case JR_RECORD_CALLS:
        return !is_wanted(decoder, fields) || read_calls(decoder, fields);
    default:
        return true;
    }
}

JrReadStatus jr_code_decode(JrCodeTables *tables, JrTrace *trace, const JrMap *threads)
{
    CodeDecoder decoder = {.tables = tables, .trace = trace, .threads = threads};
    JrChunk chunk;
    jr_scanner_start(trace->scanner, trace->source, trace->header.header_size);
    while (!decoder.failed && jr_scanner_next(trace->scanner, &chunk)) {
        JrOperation operation;
        while (!decoder.failed && jr_decode_operation(&chunk.operations, &operation)) {
            if (operation.kind == JR_OP_RECORD)
                tables->malformed += !read_record(&decoder, operation.first, &operation.fields);
        }
    }
    jr_map_free(&decoder.objects, tables->allocator);
    jr_map_free(&decoder.inlinings, tables->allocator);
    jr_map_free(&decoder.emitter_frames, tables->allocator);
    jr_map_free(&decoder.bodies, tables->allocator);
    return decoder.failed || trace->functions->failed ? JR_READ_NO_MEMORY
                                                      : jr_scanner_status(trace->scanner);
}

void jr_code_tables_free(JrCodeTables *tables)
{
    const JrAllocator *allocator = tables->allocator;
    for (size_t i = 0; i < tables->body_count; i++) {
        jr_free(allocator, tables->bodies[i].instructions);
        jr_free(allocator, tables->bodies[i].bytes);
    }
    jr_free(allocator, tables->bodies);
    jr_free(allocator, tables->calls);
    jr_free(allocator, tables->inlinings);
    jr_free(allocator, tables->objects);
    jr_free(allocator, tables->emitters);
    jr_free(allocator, tables->emitter_frames);
    jr_strings_free(&tables->emitter_ids, allocator);
    jr_strings_free(&tables->emitter_frame_ids, allocator);
    jr_strings_free(&tables->inlining_ids, allocator);
    jr_strings_free(&tables->object_ids, allocator);
    *tables = (JrCodeTables){.allocator = allocator};
}
