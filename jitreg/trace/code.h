/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decodes the records of code mode into bodies of instructions with their counts.
 * Functions and texts are ids in the trace's JrFunctions. Text 0 is empty, and line 0 unknown. */
#ifndef JITREG_TRACE_CODE_H
#define JITREG_TRACE_CODE_H

#include "jitreg/trace/code_items.h"
#include "jitreg/trace/trace.h"

typedef struct {
    uint64_t address;
    uint64_t count;
    uint64_t taken;
    uint32_t file; /* a text: where the innermost inlined function has this instruction */
    uint32_t line;
    uint32_t inlining;   /* the innermost inlined call, in `inlinings`; or 0 */
    uint32_t emitters;   /* the first in `emitters`; or 0 if it was not tracked */
    uint32_t first_call; /* in `calls` */
    uint32_t call_count;
    uint8_t flags; /* JR_INSTRUCTION_* */
    uint8_t size;
    uint8_t bytes[JR_INSTRUCTION_MAX]; /* as they ran */
} JrInstruction;

/* The calls from one instruction to one target, or its jumps to there in another function. A call
 * of a linker's stub has the function behind the stub as its target. */
typedef struct {
    uint64_t address;
    uint64_t count;
    uint32_t function;
    uint32_t next; /* see JrCodeTables */
    bool is_jump;
    bool is_entry; /* the target is the start of `function`, and not its middle */
} JrCodeCall;

/* One inlined call. Equal chains have equal indexes, and `outer` is the smaller. */
typedef struct {
    uint32_t name; /* a text: the function that was inlined */
    uint32_t file; /* a text: where the call stands in the next function outwards */
    uint32_t line;
    uint32_t outer; /* 0 if that is the body's own function */
} JrInlining;

/* The next `size` bytes of an instruction, and the call stack that wrote them. The sizes in a list
 * add up to the instruction's. Equal lists have equal indexes. */
typedef struct {
    uint32_t frame; /* the innermost, in `emitter_frames`; or 0 if the writer is unknown */
    uint32_t size;
    uint32_t next; /* a smaller index, or 0 */
} JrEmitter;

/* Equal stacks have equal indexes. */
typedef struct {
    uint32_t function;
    uint32_t caller; /* a smaller index, or 0 */
} JrEmitterFrame;

/* An ELF file as it was during the run. */
typedef struct {
    uint64_t size;
    uint64_t fingerprint;
    uint64_t path; /* a text */
} JrCodeObject;

typedef struct {
    uint32_t function;
    uint32_t object; /* in `objects`, if its bytes lie in a file at `offset`; or 0 */
    uint64_t offset;
    uint64_t start, end;
    uint64_t bias;
    uint64_t checksum; /* of its bytes */
    uint64_t calls;
    JrInstruction *instructions; /* by address, which lies in [start, end); counts may be 0 */
    size_t count;
    size_t capacity;
    uint8_t *bytes; /* those of its first `byte_count` that the file holds */
    size_t byte_count;
    size_t byte_capacity;
} JrDecodedBody;

/* Zeros and an allocator make empty tables, to which any number of files may be added. Item 0 of
 * all but `bodies` is unused. An instruction's calls are linked from `first_call` by `next`. */
typedef struct {
    const JrAllocator *allocator;
    JrDecodedBody *bodies;
    size_t body_count, body_capacity;
    JrCodeCall *calls;
    size_t last_call, call_capacity;
    JrInlining *inlinings;
    size_t inlining_capacity;
    JrStrings inlining_ids;
    JrCodeObject *objects;
    size_t object_capacity;
    JrStrings object_ids;
    JrEmitter *emitters;
    size_t emitter_capacity;
    JrStrings emitter_ids;
    JrEmitterFrame *emitter_frames;
    size_t emitter_frame_capacity;
    JrStrings emitter_frame_ids;
    bool tracks_emitters; /* one of the files does */
    uint64_t malformed;   /* records that were left out, in whole or in part */
} JrCodeTables;

/* Adds the file's bodies, with the counts of the threads that are keys of `threads`, or of all if
 * that is NULL. Memory grows with the file's size. */
JrReadStatus jr_code_decode(JrCodeTables *tables, JrTrace *trace, const JrMap *threads);

void jr_code_tables_free(JrCodeTables *tables);

#endif
