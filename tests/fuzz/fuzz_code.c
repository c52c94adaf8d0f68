/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whatever the records of code mode hold, the decoded tables are as their header says. Each input
 * is the operations of a file's only chunk. The file is added twice, as when files are merged. */
#include <string.h>

#include "jitreg/trace/code.h"
#include "jitreg/trace/encoder.h"
#include "tests/fuzz/fuzz.h"

static bool fetch(void *context, uint64_t offset, void *to, size_t size)
{
    memcpy(to, (const uint8_t *)context + offset, size);
    return true;
}

static void check_emitters(const JrCodeTables *tables, const JrFunctions *functions,
                           const JrInstruction *instruction)
{
    uint32_t size = 0;
    assert(instruction->emitters <= tables->emitter_ids.count);
    for (uint32_t at = instruction->emitters; at; at = tables->emitters[at].next) {
        const JrEmitter *emitter = &tables->emitters[at];
        assert(emitter->next < at && emitter->size);
        assert(emitter->frame <= tables->emitter_frame_ids.count);
        size += emitter->size;
        for (uint32_t id = emitter->frame; id; id = tables->emitter_frames[id].caller) {
            const JrEmitterFrame *frame = &tables->emitter_frames[id];
            assert(frame->caller < id && frame->function && frame->function <= functions->count);
        }
    }
    assert(size == (instruction->emitters ? instruction->size : 0));
}

static void check_instruction(const JrCodeTables *tables, const JrFunctions *functions,
                              const JrInstruction *instruction)
{
    assert(instruction->size && instruction->size <= JR_INSTRUCTION_MAX);
    assert(instruction->file <= functions->texts.count);
    assert(instruction->inlining <= tables->inlining_ids.count);
    size_t depth = 0;
    for (uint32_t at = instruction->inlining; at; at = tables->inlinings[at].outer) {
        assert(tables->inlinings[at].outer < at && ++depth <= JR_INLINED_MAX);
        assert(tables->inlinings[at].name <= functions->texts.count);
    }
    uint32_t calls = 0;
    for (uint32_t at = instruction->first_call; at; at = tables->calls[at].next, calls++) {
        assert(at <= tables->last_call && tables->calls[at].count);
        assert(tables->calls[at].function && tables->calls[at].function <= functions->count);
    }
    assert(calls == instruction->call_count);
    check_emitters(tables, functions, instruction);
}

static void check_body(const JrCodeTables *tables, const JrFunctions *functions,
                       const JrDecodedBody *body)
{
    assert(body->function && body->function <= functions->count);
    assert(body->object <= tables->object_ids.count);
    assert(body->start < body->end && body->byte_count <= body->end - body->start);
    uint64_t address = body->start;
    for (size_t i = 0; i < body->count; i++) {
        assert(body->instructions[i].address >= address);
        address = body->instructions[i].address;
        assert(address < body->end);
        check_instruction(tables, functions, &body->instructions[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uint8_t file[sizeof(JrFileHeader) + JR_CHUNK_MAX];
    JrFileHeader header = {.mode = JR_MODE_CODE, .clock = JR_CLOCK_INSTR};
    JrChunkHeader chunk = {.magic = JR_CHUNK_MAGIC, .flags = JR_CHUNK_HAS_FACTS};
    if (size > JR_CHUNK_MAX - sizeof chunk)
        return 0;
    jr_file_header_seal(&header);
    memcpy(file, &header, sizeof header);
    memcpy(file + sizeof header, &chunk, sizeof chunk);
    jr_copy(file + sizeof header + sizeof chunk, data, size);
    jr_chunk_seal(file + sizeof header, sizeof chunk + size);

    JrFunctions functions = {.allocator = &fuzz_heap};
    JrCodeTables tables = {.allocator = &fuzz_heap};
    JrTrace trace;
    JrByteSource source = {fetch, file, sizeof header + sizeof chunk + size};
    JrReadStatus opened = jr_trace_open(&trace, source, &functions);
    JrReadStatus with_all_threads = jr_code_decode(&tables, &trace, NULL);
    size_t count = tables.body_count;
    JrReadStatus with_none = jr_code_decode(&tables, &trace, &(JrMap){0});
    assert(opened == JR_READ_OK && with_all_threads == JR_READ_OK && with_none == JR_READ_OK);
    assert(tables.body_count == 2 * count);
    for (size_t i = 0; i < tables.body_count; i++)
        check_body(&tables, &functions, &tables.bodies[i]);
    jr_code_tables_free(&tables);
    jr_trace_close(&trace);
    jr_functions_free(&functions);
    return 0;
}
