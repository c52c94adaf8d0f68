/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source functions that an instruction lies in: its body's own, and those inlined there. */
#ifndef JITREG_CLI_CODE_FRAMES_H
#define JITREG_CLI_CODE_FRAMES_H

#include "jitreg/cli/reading/code.h"

enum {
    JR_SOURCE_FRAMES_MAX = 256
};

typedef struct {
    uint32_t name; /* a text */
    uint32_t file; /* a text: where the instruction, or the next call inwards, stands */
    uint32_t line;
    uint32_t inlining; /* the call that made this frame; 0 for the body's own */
} JrSourceFrame;

/* Fills `frames`, innermost first, and gives their number. The last is always the body's own, so
 * from a chain that is too deep the outer calls are left out. */
size_t jr_source_frames(const JrCode *code, const JrFunctions *functions, const JrBody *body,
                        const JrInstruction *instruction, JrSourceFrame *frames);

#endif
