/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A number for each call stack that writes to memory. They are the writers of jitreg/emitters/. */
#ifndef JITREG_TOOL_EMITTERS_CONTEXTS_H
#define JITREG_TOOL_EMITTERS_CONTEXTS_H

#include "pub_tool_basics.h"

#include "jitreg/tool/record/recorder.h"

typedef struct {
    UInt caller; /* a smaller number, or 0 */
    UInt function;
} EmitterContext;

/* For the numbers from JR_WRITER_FIRST to the last. */
EmitterContext emitter_contexts_get(UInt id);
UInt emitter_contexts_last(void);

/* Whether there were too many, so that the later ones count as foreign. */
Bool emitter_contexts_ran_out(void);

/* The running thread's. It is kept in the frames' `data`. */
UInt emitter_contexts_find(void);

/* A frame's, if that has been found since its function began; or else 0. */
static inline UInt emitter_contexts_known(const JrFrame *frame)
{
    return (frame->marks & FRAME_HAS_DATA) && frame->data >> 32 == frame->code ? (UInt)frame->data
                                                                               : 0;
}

#endif
