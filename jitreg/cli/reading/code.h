/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code that ran, from the files of --mode=code on a command line, added up.
 *
 *     JrReading reading = jr_reading_new();
 *     JrCode code = jr_code_read(&reading, options);
 *
 * Functions and texts are ids in `reading.functions`. jitreg/trace/code.h describes an
 * instruction, its calls, its inlining and its emitters. */
#ifndef JITREG_CLI_READING_CODE_H
#define JITREG_CLI_READING_CODE_H

#include "jitreg/cli/reading/reading.h"
#include "jitreg/trace/code.h"

/* One range of a function's code: one registration of generated code, or one ELF symbol. A function
 * has several if it was compiled again or moved, or has a part such as `f.cold`. */
typedef struct {
    uint32_t function;
    uint64_t start, end;
    uint64_t bias;    /* an address minus this is the one in its ELF file; 0 for generated code */
    uint16_t machine; /* as ELF's e_machine */
    bool is_selected; /* it passes --function, --not-function and --jit-only */
    uint64_t self;    /* the sum of its instructions' counts, never 0 */
    uint64_t calls;   /* that it received */
    /* Those that ran, by address, so no count is 0. Where code was patched, several have one
     * address, oldest first. They may overlap in other ways too, and may reach past `end`. */
    const JrInstruction *instructions;
    size_t instruction_count;
    uint32_t origin; /* for jr_code_bytes */
} JrBody;

typedef struct {
    JrBody *bodies; /* in the order in which they first ran */
    size_t body_count;
    JrCodeCall *calls; /* an instruction's are together, most frequent first */
    size_t call_count;
    /* In these three, item 0 is unused, and counted. */
    JrInlining *inlinings;
    size_t inlining_count;
    JrEmitter *emitters;
    size_t emitter_count;
    JrEmitterFrame *emitter_frames;
    size_t emitter_frame_count;
    bool tracks_emitters;
    uint64_t whole;    /* all instructions that ran in the threads that --tid chooses */
    uint64_t selected; /* those of the selected bodies */
    struct JrCodeStore *store;
} JrCode;

/* Whether the first file on the command line, or the default one, is of --mode=code. A pipe stays
 * readable. */
bool jr_code_is_named(const JrOptions *options);

/* Warns of what is missing, and of objects that have changed since the run. Ends the program if a
 * file is of another mode, or if a filter needs stacks or times. */
JrCode jr_code_read(JrReading *reading, const JrOptions *options);
void jr_code_free(JrCode *code);

/* The bytes from `start` to `end`, for showing what did not run; an instruction's own bytes win
 * over them. They last until the next call. NULL if they were not kept, or if they lie in an object
 * that is gone or has changed, which gets one warning. */
const uint8_t *jr_code_bytes(JrCode *code, const JrBody *body);

#endif
