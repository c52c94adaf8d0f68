/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a --mode does with the events that pass the filters. */
#ifndef JITREG_TOOL_BACKEND_H
#define JITREG_TOOL_BACKEND_H

#include "jitreg/stack/shadow.h"
#include "jitreg/tool/file.h"
#include "jitreg/tool/helpers.h"

/* Events are well nested on each stack and come in order of time, and those of frames only while a
 * thread runs. A frame's `shown` is set just after `enter`, and is still set during `exit`. */
typedef struct {
    const HChar *product; /* "the trace" */

    /* By clock. They stand in for the general helpers when no filter is in use. */
    const Helpers *quick[2];

    /* The process starts, or is the child of a fork. False if the file cannot be written. */
    Bool (*begin)(FilePosition *position);
    /* The process ends or calls exec: write what is due and close the file. */
    void (*end)(FilePosition *position, JrEnd reason, ULong detail);
    /* The exec failed. */
    void (*resume)(FilePosition *position);

    void (*enter)(JrFrame *frame, UInt function, ULong time, Bool is_call);
    void (*exit)(JrFrame *frame, ULong time);
    void (*jump)(JrFrame *frame, UInt function, ULong time);
    void (*run)(UInt thread, JrStack *stack, ULong time);
    void (*pause)(ULong time, JrPause reason, UInt syscall);
    /* Any other event of docs/format.md. Time 0 means as soon as possible. */
    void (*event)(ULong time, const JrFields *fields);

    /* Whether it has stopped for good, so that there is no use in collecting. */
    Bool (*is_full)(void);
    Bool (*snapshot)(const HChar *label);
} Backend;

extern const Backend *backend;

extern const Backend trace_backend;

#endif
