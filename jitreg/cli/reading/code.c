/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds up the files of code mode. */
#include "jitreg/cli/reading/code.h"

#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/units.h"
#include "jitreg/cli/files/input.h"
#include "jitreg/cli/reading/code_objects.h"
#include "jitreg/cli/reading/health.h"
#include "jitreg/cli/reading/patterns.h"

typedef struct JrCodeStore {
    JrCodeTables tables;
    JrObjectFiles files;
    uint16_t *machines; /* by body */
    size_t machine_capacity;
} Store;

typedef struct {
    JrReading *reading;
    Store *store;
    JrMap threads;        /* of the current file, that pass the filter */
    JrStrings identities; /* of bodies */
    JrMap firsts;         /* such an identity, to its first body plus one */
} Loader;

bool jr_code_is_named(const JrOptions *options)
{
    char *path =
        options->traces.count ? jr_format("%s", options->traces.items[0]) : jr_input_default();
    uint8_t bytes[sizeof(JrFileHeader)];
    JrFileHeader header;
    size_t size = jr_input_look_ahead(path, bytes, sizeof bytes);
    free(path);
    return jr_decode_header(bytes, size, &header) == JR_READ_OK && header.mode == JR_MODE_CODE;
}

static void note_thread(void *context, const JrCall *call)
{
    jr_map_put(&((Loader *)context)->threads, &jr_heap, call->track->thread, true);
}

static bool is_same_instruction(const JrInstruction *a, const JrInstruction *b)
{
    return a->address == b->address && a->size == b->size && a->file == b->file &&
           a->line == b->line && a->inlining == b->inlining && a->emitters == b->emitters &&
           memcmp(a->bytes, b->bytes, a->size) == 0;
}

static void add_instruction(JrCodeCall *calls, JrInstruction *to, const JrInstruction *from)
{
    to->count += from->count;
    to->taken += from->taken;
    to->call_count += from->call_count;
    for (uint32_t call = from->first_call, next = 0; call; call = next) {
        next = calls[call].next;
        calls[call].next = to->first_call;
        to->first_call = call;
    }
}

/* The versions at one address pair up in their order, so that many of them cost no search. */
static void add_body(JrCodeTables *tables, JrDecodedBody *to, JrDecodedBody *from)
{
    JrInstruction *sum = jr_alloc(&jr_heap, to->count + from->count + 1, sizeof *sum);
    size_t count = 0;
    size_t k = 0;
    for (size_t i = 0; i < to->count; i++) {
        JrInstruction own = to->instructions[i];
        while (k < from->count && from->instructions[k].address < own.address)
            sum[count++] = from->instructions[k++];
        if (k < from->count && is_same_instruction(&own, &from->instructions[k]))
            add_instruction(tables->calls, &own, &from->instructions[k++]);
        sum[count++] = own;
    }
    while (k < from->count)
        sum[count++] = from->instructions[k++];
    free(to->instructions);
    free(from->instructions);
    to->instructions = sum;
    to->capacity = to->count = count;
    to->calls += from->calls;
    from->instructions = NULL;
    from->capacity = from->count = 0;
}

/* Generated code that one process made twice stays apart, and pairs up with another's in order. */
static void join_body(Loader *loader, size_t index, JrMap *repeats)
{
    JrCodeTables *tables = &loader->store->tables;
    JrDecodedBody *body = &tables->bodies[index];
    const uint64_t parts[] = {body->function, body->object,   body->start,
                              body->end,      body->checksum, loader->store->machines[index]};
    uint64_t key = jr_strings_add(&loader->identities, &jr_heap, (const char *)parts, sizeof parts);
    uint64_t repeat = body->object ? 0 : jr_map_get(repeats, key);
    jr_map_put(repeats, &jr_heap, key, repeat + 1);
    uint64_t first = jr_map_get(&loader->firsts, repeat << 32 | key);
    if (first)
        add_body(tables, &tables->bodies[first - 1], body);
    else
        jr_map_put(&loader->firsts, &jr_heap, repeat << 32 | key, index + 1);
}

static void load_file(void *context)
{
    Loader *loader = context;
    Store *store = loader->store;
    JrTrace *trace = &loader->reading->trace;
    size_t first = store->tables.body_count;
    store->tables.malformed = 0;
    jr_health_require(loader->reading->name, trace,
                      jr_code_decode(&store->tables, trace, &loader->threads));
    jr_map_free(&loader->threads, &jr_heap);
    if (store->tables.malformed && jr_trace_is_complete(trace))
        jr_warn("%s has %s, so figures are too low", loader->reading->name,
                jr_count_of(store->tables.malformed, "malformed record").text);
    loader->reading->complete &= !store->tables.malformed;
    JrMap repeats = {0};
    JR_COVER(store->machines, store->machine_capacity, store->tables.body_count);
    for (size_t i = first; i < store->tables.body_count; i++) {
        store->machines[i] = trace->header.machine;
        join_body(loader, i, &repeats);
    }
    jr_map_free(&repeats, &jr_heap);
}

static int compare_targets(const void *first, const void *second)
{
    const JrCodeCall *a = first;
    const JrCodeCall *b = second;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->function > b->function) - (a->function < b->function);
}

static int compare_counts(const void *first, const void *second)
{
    const JrCodeCall *a = first;
    const JrCodeCall *b = second;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : compare_targets(a, b);
}

/* Puts the instruction's calls together, with one item for each target. */
static void gather_calls(JrCode *code, JrInstruction *instruction)
{
    const JrCodeCall *linked = code->store->tables.calls;
    JrCodeCall *calls = code->calls + code->call_count;
    size_t found = 0;
    for (uint32_t call = instruction->first_call; call; call = linked[call].next)
        calls[found++] = linked[call];
    qsort(calls, found, sizeof *calls, compare_targets);
    size_t count = 0;
    for (size_t i = 0; i < found; i++) {
        if (count && compare_targets(&calls[count - 1], &calls[i]) == 0)
            calls[count - 1].count += calls[i].count;
        else
            calls[count++] = calls[i];
    }
    qsort(calls, count, sizeof *calls, compare_counts);
    instruction->first_call = (uint32_t)code->call_count;
    instruction->call_count = (uint32_t)count;
    code->call_count += count;
}

static JrBody finish_body(JrCode *code, size_t index)
{
    const JrDecodedBody *from = &code->store->tables.bodies[index];
    JrBody body = {from->function, from->start, from->end, from->bias, .calls = from->calls};
    body.machine = code->store->machines[index];
    body.instructions = from->instructions;
    body.origin = (uint32_t)index;
    for (size_t i = 0; i < from->count; i++) {
        JrInstruction *instruction = &from->instructions[i];
        if (!instruction->count)
            continue;
        if (instruction->first_call)
            gather_calls(code, instruction);
        body.self += instruction->count;
        if (body.instruction_count++ != i)
            from->instructions[body.instruction_count - 1] = *instruction;
    }
    return body;
}

static void finish(JrCode *code, const JrFunctions *functions, const JrFilterOptions *filter)
{
    JrCodeTables *tables = &code->store->tables;
    JrPatterns wanted = {.globs = filter->functions, .functions = functions, .any_tier = true};
    JrPatterns unwanted = {
        .globs = filter->not_functions, .functions = functions, .any_tier = true};
    code->bodies = jr_alloc(&jr_heap, tables->body_count + 1, sizeof *code->bodies);
    code->calls = jr_alloc(&jr_heap, tables->last_call + 1, sizeof *code->calls);
    for (size_t i = 0; i < tables->body_count; i++) {
        JrBody body = finish_body(code, i);
        if (!body.self)
            continue;
        body.is_selected =
            (!wanted.globs.count || jr_patterns_match(&wanted, body.function)) &&
            !jr_patterns_match(&unwanted, body.function) &&
            (!filter->jit_only || (functions->items[body.function].flags & JR_FUNCTION_JIT));
        if (body.is_selected)
            jr_objects_check(&code->store->files, tables->bodies[i].object);
        code->whole += body.self;
        code->selected += body.is_selected ? body.self : 0;
        code->bodies[code->body_count++] = body;
    }
    jr_patterns_finish(&wanted);
    jr_patterns_finish(&unwanted);
    JR_COVER(tables->inlinings, tables->inlining_capacity, 0);
    code->inlinings = tables->inlinings;
    code->inlining_count = tables->inlining_ids.count + 1;
    JR_COVER(tables->emitters, tables->emitter_capacity, 0);
    code->emitters = tables->emitters;
    code->emitter_count = tables->emitter_ids.count + 1;
    JR_COVER(tables->emitter_frames, tables->emitter_frame_capacity, 0);
    code->emitter_frames = tables->emitter_frames;
    code->emitter_frame_count = tables->emitter_frame_ids.count + 1;
    code->tracks_emitters = tables->tracks_emitters;
}

JrCode jr_code_read(JrReading *reading, const JrOptions *options)
{
    Store *store = jr_alloc(&jr_heap, 1, sizeof *store);
    store->tables.allocator = &jr_heap;
    store->files = (JrObjectFiles){.tables = &store->tables, .functions = &reading->functions};
    Loader loader = {.reading = reading, .store = store};
    /* The files' sums by function are played only to learn which threads pass. */
    JrOptions by_thread = *options;
    by_thread.filter.functions = by_thread.filter.not_functions = (JrWords){0};
    by_thread.filter.jit_only = false;
    JrConsumer consumer = {.needs = JR_NEEDS_CODE, .end = load_file};
    consumer.sink = (JrSink){NULL, note_thread, NULL, &loader};
    jr_read(reading, &by_thread, consumer);
    jr_strings_free(&loader.identities, &jr_heap);
    jr_map_free(&loader.firsts, &jr_heap);
    JrCode code = {.store = store};
    finish(&code, &reading->functions, &options->filter);
    return code;
}

const uint8_t *jr_code_bytes(JrCode *code, const JrBody *body)
{
    const JrDecodedBody *kept = &code->store->tables.bodies[body->origin];
    if (kept->byte_count == kept->end - kept->start)
        return kept->bytes;
    return kept->object ? jr_objects_read(&code->store->files, kept) : NULL;
}

void jr_code_free(JrCode *code)
{
    jr_objects_free(&code->store->files);
    jr_code_tables_free(&code->store->tables);
    free(code->store->machines);
    free(code->store);
    free(code->bodies);
    free(code->calls);
    *code = (JrCode){0};
}
