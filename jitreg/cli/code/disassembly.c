/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What ran is decoded from its own bytes, so nothing can put it out of step. The gaps between are
 * cut at the targets of jumps. In each piece, what control could reach is code. The rest is code if
 * it decodes up to a jump, a return or the piece's end, and is data otherwise. */
#include "jitreg/cli/code/disassembly.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    DECODED_MAX = 4 << 20
};

typedef struct {
    JrDisassembly out;
    JrDisassembler *disassembler;
    const JrBody *body;
    const uint8_t *bytes; /* or NULL */
    bool *is_target;      /* by offset, if there are bytes */
    bool is_reached;      /* the last row can pass control to the next */
} Job;

static bool goes_on(JrFlow flow)
{
    return flow == JR_FLOW_NEXT || flow == JR_FLOW_BRANCH || flow == JR_FLOW_CALL;
}

static void add_row(Job *job, JrCodeRow row)
{
    JR_COVER(job->out.rows, job->out.capacity, job->out.count);
    job->out.rows[job->out.count++] = row;
}

static void add_instruction(Job *job, JrCodeRow row, const JrDecoded *decoded)
{
    JrBuffer *texts = &job->out.texts;
    row.size = decoded->size;
    row.flow = decoded->flow;
    row.has_target = decoded->has_target;
    row.target = decoded->target;
    row.text = texts->size;
    jr_buffer_text(texts, decoded->opcode);
    jr_buffer_spaces(texts, *decoded->operands != '\0');
    jr_buffer_add(texts, decoded->operands, strlen(decoded->operands) + 1);
    add_row(job, row);
}

static void note_target(Job *job, const JrDecoded *decoded)
{
    if (decoded->has_target && decoded->target >= job->body->start &&
        decoded->target < job->body->end)
        job->is_target[decoded->target - job->body->start] = true;
}

/* Offsets from here on. The next place before `end` where an instruction is known to start. */
static size_t next_target(const Job *job, size_t at, size_t end)
{
    while (++at < end && !job->is_target[at])
        ;
    return at;
}

/* Decodes as far as control would run straight on, and gives where that ends. If the bytes stop
 * making sense before that, they were code only if they could be reached. */
static size_t add_run(Job *job, size_t start, size_t end, bool *failed)
{
    size_t rows = job->out.count;
    size_t at = start;
    job->is_reached |= job->is_target[start];
    for (;;) {
        size_t limit = next_target(job, at, MIN(end, at + JR_INSTRUCTION_MAX));
        JrCodeRow row = {.address = job->body->start + at, .bytes = job->bytes + at};
        JrDecoded decoded =
            jr_decode(job->disassembler, job->body->machine, row.bytes, limit - at, row.address);
        /* Two zeros are an instruction on amd64, but padding wherever they are found. */
        *failed = !decoded.size || (decoded.size == 2 && !row.bytes[0] && !row.bytes[1]);
        if (*failed && !job->is_reached)
            job->out.count = rows;
        if (*failed)
            return job->is_reached ? at : start;
        add_instruction(job, row, &decoded);
        if (job->is_reached)
            note_target(job, &decoded);
        at += decoded.size;
        job->is_reached &= goes_on(decoded.flow);
        if (!goes_on(decoded.flow) || at == end || job->is_target[at])
            return at;
    }
}

static void add_gap(Job *job, size_t at, size_t end)
{
    uint64_t base = job->body->start;
    if (!job->bytes)
        add_row(job, (JrCodeRow){JR_ROW_UNKNOWN, .address = base + at, .size = end - at});
    while (job->bytes && at < end) {
        bool failed = false;
        at = add_run(job, at, end, &failed);
        if (!failed)
            continue;
        size_t size = next_target(job, at, end) - at;
        add_row(job, (JrCodeRow){JR_ROW_DATA, .address = base + at, .size = size,
                                 .bytes = job->bytes + at});
        job->is_reached = false;
        at += size;
    }
}

static JrDecoded decode(const Job *job, const JrInstruction *instruction)
{
    return jr_decode_executed(job->disassembler, job->body->machine, instruction->bytes,
                              instruction->size, instruction->address);
}

JrDisassembly jr_disassemble(JrDisassembler *disassembler, const JrBody *body, const uint8_t *bytes)
{
    Job job = {.disassembler = disassembler, .body = body, .is_reached = true};
    const JrInstruction *last = body->instructions + body->instruction_count;
    size_t size = body->end > body->start ? body->end - body->start : 0;
    jr_buffer_add(&job.out.texts, "", 1);
    job.bytes = size <= DECODED_MAX ? bytes : NULL;
    job.is_target = jr_alloc(&jr_heap, job.bytes ? size + 1 : 1, sizeof *job.is_target);
    for (const JrInstruction *ran = body->instructions; job.bytes && ran < last; ran++) {
        JrDecoded decoded = decode(&job, ran);
        note_target(&job, &decoded);
    }
    size_t done = 0;
    for (const JrInstruction *ran = body->instructions; ran < last; ran++) {
        size_t offset = ran->address < body->start ? 0 : MIN(ran->address - body->start, size);
        if (offset > done)
            add_gap(&job, done, offset);
        JrDecoded decoded = decode(&job, ran);
        JrCodeRow row = {.address = ran->address, .bytes = ran->bytes, .ran = ran};
        row.is_patch = ran != body->instructions && ran[-1].address == ran->address;
        add_instruction(&job, row, &decoded);
        job.is_reached = goes_on(decoded.flow);
        done = MAX(done, offset + MIN(ran->size, size - offset));
    }
    if (size > done)
        add_gap(&job, done, size);
    free(job.is_target);
    return job.out;
}

void jr_disassembly_free(JrDisassembly *disassembly)
{
    free(disassembly->rows);
    free(disassembly->texts.bytes);
}

size_t jr_row_at(const JrDisassembly *disassembly, uint64_t address)
{
    size_t low = 0;
    for (size_t high = disassembly->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (disassembly->rows[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < disassembly->count && disassembly->rows[low].address == address;
    return found ? low : disassembly->count;
}
