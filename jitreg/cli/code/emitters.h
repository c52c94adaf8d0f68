/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The call stacks that wrote instructions, as they are shown. */
#ifndef JITREG_CLI_CODE_EMITTERS_H
#define JITREG_CLI_CODE_EMITTERS_H

#include "jitreg/cli/reading/code.h"
#include "jitreg/cli/reading/patterns.h"

enum {
    JR_EMITTER_FRAMES_MAX = 256
};

typedef struct {
    const JrCode *code;
    const JrFunctions *functions;
    size_t depth; /* of a label */
    JrPatterns skipped;
    uint32_t *starts; /* by frame: the first from there outwards that is shown, or 0 */
} JrEmitterView;

/* Takes --emitter-depth and --emitter-skip. */
JrEmitterView jr_emitter_view_new(const JrCode *code, const JrFunctions *functions,
                                  const JrOptions *options);
void jr_emitter_view_free(JrEmitterView *view);

/* Neighbouring bytes of an instruction that are shown with one stack. */
typedef struct {
    uint32_t frame; /* the innermost that is shown; 0 if the writer is unknown */
    unsigned offset;
    unsigned size;
} JrEmitterPart;

/* Fills at most JR_INSTRUCTION_MAX parts, in the order of the bytes. There are none for an
 * instruction that was not tracked. The first part's stack is the instruction's emitter. */
size_t jr_emitter_parts(const JrEmitterView *view, const JrInstruction *instruction,
                        JrEmitterPart *parts);

/* Fills at most JR_EMITTER_FRAMES_MAX names, innermost first and no further than `main`. Frame 0
 * has the one name "<unknown>". They last until a function is added. */
size_t jr_emitter_names(const JrEmitterView *view, uint32_t frame, const char **names);

/* Such as "put < emit_add < compile", without parameters or namespaces. It leaves out the callers
 * that it shares with the frame `beside`, unless that is 0. The innermost names give way to "..",
 * as far as it takes to fit into `width`. To be freed. */
char *jr_emitter_label(const JrEmitterView *view, uint32_t frame, uint32_t beside, size_t width);

#endif
