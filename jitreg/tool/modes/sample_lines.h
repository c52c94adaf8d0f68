/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source line at which each frame of a sample stands. Part of modes/sample.c. */
#ifndef JITREG_TOOL_MODES_SAMPLE_LINES_H
#define JITREG_TOOL_MODES_SAMPLE_LINES_H

#include "pub_tool_basics.h"

#include "jitreg/stack/shadow.h"

enum {
    SAMPLE_FRAMES_MAX = 1024 /* a deeper stack keeps these innermost ones, under <partial> */
};

/* Each is 0 if it is not known. */
typedef struct {
    UInt file; /* these two of the innermost frame that is shown */
    UInt line;
    ULong callers; /* the id of a CALL_LINES fact */
} SampleLines;

/* A file begins, in which ids up to this one are taken. */
void sample_lines_begin(ULong last_id);
ULong sample_lines_last_id(void);

/* `ip` is where the top frame stands, or 0. Writes the fact if it is new. Takes a step for each
 * frame. */
SampleLines sample_lines_find(const JrStack *stack, Addr ip);

#endif
