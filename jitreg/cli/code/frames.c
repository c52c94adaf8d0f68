/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The model files a position under the call, and a frame has it under the caller. */
#include "jitreg/cli/code/frames.h"

size_t jr_source_frames(const JrCode *code, const JrFunctions *functions, const JrBody *body,
                        const JrInstruction *instruction, JrSourceFrame *frames)
{
    size_t count = 0;
    JrSourceFrame frame = {0, instruction->file, instruction->line, instruction->inlining};
    while (frame.inlining) {
        const JrInlining *call = &code->inlinings[frame.inlining];
        frame.name = call->name;
        if (count + 1 < JR_SOURCE_FRAMES_MAX)
            frames[count++] = frame;
        frame = (JrSourceFrame){0, call->file, call->line, call->outer};
    }
    frame.name = functions->items[body->function].name;
    frames[count++] = frame;
    return count;
}
