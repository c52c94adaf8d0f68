/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a --mode does with the events that pass the filters. */
#ifndef JITREG_TOOL_RECORD_MODE_H
#define JITREG_TOOL_RECORD_MODE_H

#include "jitreg/tool/instrument/helpers.h"
#include "jitreg/tool/output/output.h"
#include "jitreg/tool/record/stacks.h"

/* Events are well nested on each stack and come in order of time, and those of frames only while a
 * thread runs. A frame's `shown` is set just after `enter`, and is still set during `exit`. Its
 * `time` and `data` are the mode's in between. Members marked "optional" may be NULL. */
typedef struct {
    const HChar *product; /* "the trace"; NULL if the mode says what it wrote */

    /* By clock, and optional. They stand in for the general helpers when no filter is in use. */
    const Helpers *quick[JR_CLOCK_CPU + 1];

    /* The process starts, or is the child of a fork. False if there is no file to write. */
    Bool (*begin)(Output *output);
    /* The process ends or calls exec: write what is due and end the recording. */
    void (*end)(Output *output, JrEnd reason, ULong detail);
    /* The exec failed. */
    void (*resume)(Output *output);

    void (*enter)(JrFrame *frame, UInt function, ULong time, Bool is_call);
    void (*exit)(JrFrame *frame, ULong time);
    void (*jump)(JrFrame *frame, UInt function, ULong time);
    void (*run)(Lane *lane, ULong time);
    void (*pause)(ULong time, JrPause reason, UInt syscall);
    /* Any other event of docs/format.md. Time 0 means as soon as possible. */
    void (*event)(ULong time, const JrFields *fields);
    Bool (*snapshot)(const HChar *label);

    /* Optional: the lane's thread has waited from `lane->since` until then. */
    void (*waited)(Lane *lane, ULong until);
    /* Optional: the lane is dropped, or collection has stopped since it ran. Its frames are still
     * as they were shown. Its `data` is freed afterwards. */
    void (*forget)(Lane *lane);
    /* Optional. */
    void (*thread_ended)(UInt thread);
    /* Optional: guest code is about to run, or has stopped after so many blocks in all. Only in the
     * second case may translations be discarded. */
    void (*poll)(Bool has_stopped, ULong blocks);
    /* Optional: whether it has stopped for good, so that there is no use in collecting. */
    Bool (*is_full)(void);
} Backend;

extern const Backend *backend;

extern const Backend trace_backend;
extern const Backend ring_backend;
extern const Backend profile_backend;
extern const Backend sample_backend;
extern const Backend bbv_backend;

#endif
