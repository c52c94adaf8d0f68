/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The first pass over a trace, which collects its facts. */
#include "jitreg/trace/trace.h"

enum {
    SIZE_BITS = 16 /* of a value in `call_lines`, below the offset */
};
_Static_assert(JR_TEXT_MAX < 1 << SIZE_BITS, "a text's size fits");

static void put(JrTrace *trace, JrMap *map, uint64_t key, uint64_t value)
{
    if (!value)
        jr_map_remove(map, key);
    else if (!jr_map_put(map, trace->functions->allocator, key, value))
        trace->functions->failed = true;
}

static uint32_t read_text(JrTrace *trace, JrCursor *fields)
{
    size_t size = 0;
    const char *text = jr_decode_text(fields, &size);
    return jr_functions_add_text(trace->functions, text, size);
}

static uint32_t read_path_id(JrCursor *fields)
{
    uint64_t id = jr_decode_number(fields);
    return id <= JR_FUNCTIONS_MAX ? (uint32_t)id : 0;
}

static void read_function(JrTrace *trace, uint64_t id, JrCursor *fields)
{
    JrFunction function = {.flags = (uint32_t)jr_decode_number(fields)};
    function.address = jr_decode_number(fields);
    function.object = read_path_id(fields);
    function.file = read_path_id(fields);
    function.line = jr_decode_number(fields);
    function.name = read_text(trace, fields);
    size_t place = jr_map_get(&trace->by_id, id);
    if (!place) {
        place = trace->definition_count + 1;
        if (!JR_RESERVE(trace->functions->allocator, trace->definitions, trace->definition_capacity,
                        place)) {
            trace->functions->failed = true;
            return;
        }
        trace->definition_count = place;
        put(trace, &trace->by_id, id, place);
    }
    trace->definitions[place - 1] = (JrDefinition){id, function};
}

static void read_context(JrTrace *trace, uint64_t id, JrCursor *fields)
{
    uint64_t parent = jr_decode_number(fields);
    uint64_t function = jr_decode_number(fields);
    if (id <= JR_CONTEXTS_MAX && parent < id && function <= JR_FUNCTIONS_MAX)
        put(trace, &trace->contexts, id, (parent << 32 | function) + 1);
}

static void read_call_lines(JrTrace *trace, uint64_t id, JrCursor *fields)
{
    size_t size = 0;
    const char *data = jr_decode_text(fields, &size);
    size_t offset = trace->line_byte_count;
    if (!id || !size)
        return;
    if (!JR_RESERVE(trace->functions->allocator, trace->line_bytes, trace->line_byte_capacity,
                    offset + size)) {
        trace->functions->failed = true;
        return;
    }
    jr_copy(trace->line_bytes + offset, data, size);
    trace->line_byte_count += size;
    put(trace, &trace->call_lines, id, (uint64_t)offset << SIZE_BITS | size);
}

static void read_fact(JrTrace *trace, uint64_t kind, JrCursor *fields)
{
    uint64_t key = kind == JR_RECORD_INFO ? read_text(trace, fields) : jr_decode_number(fields);
    switch (kind) {
    case JR_RECORD_INFO:
        put(trace, &trace->info, key, read_text(trace, fields) + UINT64_C(1));
        break;
    case JR_RECORD_FUNCTION:
        read_function(trace, key, fields);
        break;
    case JR_RECORD_PATH:
        if (key)
            put(trace, &trace->paths, key, read_text(trace, fields));
        break;
    case JR_RECORD_THREAD:
        put(trace, &trace->thread_ids, key, jr_decode_number(fields));
        put(trace, &trace->thread_names, key, read_text(trace, fields));
        break;
    case JR_RECORD_END:
        /* What a limit or a failure has lost stays lost, however the process ends. */
        if (jr_trace_has_stopped(trace))
            break;
        trace->has_end = true;
        trace->end_reason = key;
        trace->end_detail = jr_decode_number(fields);
        break;
    case JR_RECORD_ARRIVAL:
        put(trace, &trace->arrivals, key, jr_decode_number(fields));
        break;
    case JR_RECORD_COUNTER:
        put(trace, &trace->counters, key, read_text(trace, fields));
        break;
    case JR_RECORD_CALL_LINES:
        read_call_lines(trace, key, fields);
        break;
    case JR_RECORD_CONTEXT:
        read_context(trace, key, fields);
        break;
    default:
        break;
    }
}

static bool ends_by_exec(const JrTrace *trace)
{
    return trace->has_end && trace->end_reason == JR_END_EXEC;
}

static bool withdraws_exec(const JrOperation *operation)
{
    if (operation->kind == JR_OP_RECORD)
        return operation->first > JR_RECORD_KEY;
    return operation->kind != JR_OP_SWITCH && operation->kind != JR_OP_PAUSE &&
           operation->kind != JR_OP_STEP;
}

static void read_facts(JrTrace *trace)
{
    JrChunk chunk;
    jr_scanner_start(trace->scanner, trace->source, trace->header.header_size);
    while (!trace->functions->failed && jr_scanner_next(trace->scanner, &chunk)) {
        JrOperation operation;
        while ((chunk.has_facts || ends_by_exec(trace)) &&
               jr_decode_operation(&chunk.operations, &operation)) {
            if (operation.kind == JR_OP_RECORD && operation.first < JR_RECORD_FIRST_EVENT)
                read_fact(trace, operation.first, &operation.fields);
            else if (ends_by_exec(trace) && withdraws_exec(&operation))
                trace->has_end = false;
        }
        /* What is missing may have withdrawn the ending, or named a function. */
        trace->has_end &= !chunk.cut;
        if (!ends_by_exec(trace))
            jr_scanner_skip_to_facts(trace->scanner);
    }
}

static void bind_id(JrTrace *trace, uint64_t id, uint32_t function)
{
    put(trace, &trace->by_id, id, function);
    if (id < trace->small_id_count && !(jr_map_get(&trace->arrivals, id) & JR_ARRIVAL_NESTED))
        trace->small_ids[id] = function;
}

static void merge_functions(JrTrace *trace)
{
    JrFunctions *functions = trace->functions;
    size_t count = ((size_t)1 << JR_ENTER3_FUNCTION_BITS) + 4 * trace->definition_count;
    trace->small_ids = jr_alloc(functions->allocator, count, sizeof *trace->small_ids);
    trace->small_id_count = trace->small_ids ? count : 0;
    functions->failed |= !trace->small_ids;
    for (size_t i = 0; i < trace->definition_count && !functions->failed; i++) {
        uint64_t id = trace->definitions[i].id;
        JrFunction function = trace->definitions[i].function;
        function.object = (uint32_t)jr_map_get(&trace->paths, function.object);
        function.file = (uint32_t)jr_map_get(&trace->paths, function.file);
        if (!function.object && (function.flags & JR_FUNCTION_JIT))
            function.object = jr_functions_add_text(functions, "[jit]", jr_length("[jit]"));
        bind_id(trace, id, function.name ? jr_functions_add(functions, function) : 0);
    }
    jr_free(functions->allocator, trace->definitions);
    trace->definitions = NULL;
}

JrReadStatus jr_trace_open(JrTrace *trace, JrByteSource source, JrFunctions *functions)
{
    *trace = (JrTrace){.source = source, .functions = functions};
    uint8_t bytes[sizeof trace->header] = {0};
    size_t size = source.size < sizeof bytes ? source.size : sizeof bytes;
    if (size && !source.read(source.context, 0, bytes, size))
        return JR_READ_IO_ERROR;
    JrReadStatus status = jr_decode_header(bytes, size, &trace->header);
    if (status != JR_READ_OK)
        return status;
    trace->scanner = jr_alloc(functions->allocator, 1, sizeof *trace->scanner);
    if (!trace->scanner)
        return JR_READ_NO_MEMORY;
    read_facts(trace);
    merge_functions(trace);
    return functions->failed ? JR_READ_NO_MEMORY : jr_scanner_status(trace->scanner);
}

uint32_t jr_trace_function(JrTrace *trace, uint64_t id)
{
    uint32_t function = (uint32_t)jr_map_get(&trace->by_id, id);
    if (!function) {
        function = jr_functions_add_marker(trace->functions, "unknown function", &id);
        bind_id(trace, id, function);
    }
    return function;
}

JrCursor jr_trace_call_lines(const JrTrace *trace, uint64_t id)
{
    uint64_t place = jr_map_get(&trace->call_lines, id);
    return place ? jr_cursor(trace->line_bytes + (place >> SIZE_BITS), JR_BITS(place, 0, SIZE_BITS))
                 : jr_cursor("", 0);
}

const char *jr_trace_info(const JrTrace *trace, const char *key)
{
    uint32_t key_id = jr_strings_find(&trace->functions->texts, key, jr_length(key));
    uint64_t value = key_id ? jr_map_get(&trace->info, key_id) : 0;
    return value ? jr_functions_text(trace->functions, (uint32_t)(value - 1)) : "";
}

const char *jr_trace_thread_name(const JrTrace *trace, uint64_t thread)
{
    return jr_functions_text(trace->functions, (uint32_t)jr_map_get(&trace->thread_names, thread));
}

void jr_trace_close(JrTrace *trace)
{
    const JrAllocator *allocator = trace->functions->allocator;
    JrMap *maps[] = {&trace->info,     &trace->paths, &trace->thread_names, &trace->thread_ids,
                     &trace->contexts, &trace->by_id, &trace->arrivals,     &trace->counters};
    for (size_t i = 0; i < JR_COUNT(maps); i++)
        jr_map_free(maps[i], allocator);
    jr_free(allocator, trace->definitions);
    jr_map_free(&trace->call_lines, allocator);
    jr_free(allocator, trace->line_bytes);
    jr_free(allocator, trace->small_ids);
    jr_free(allocator, trace->scanner);
    *trace = (JrTrace){.functions = trace->functions};
}
