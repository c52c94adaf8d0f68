/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Stands between the shadow stack and the mode: decides which frames are shown, and keeps what is
 * shown well nested through filters, starts, stops and changes of stack. */
#ifndef JITREG_TOOL_RECORD_RECORDER_H
#define JITREG_TOOL_RECORD_RECORDER_H

#include "pub_tool_basics.h"

#include "jitreg/stack/shadow.h"
#include "jitreg/trace/encoder.h"

/* The recorder's members of a JrFrame: `shown` is the function that the mode was told of, or 0;
 * `level` is the number of frames up to this one that the filters let through. */

typedef struct {
    JrStack *stack; /* of the thread that last ran */
    JrFlow *flow;
    UInt thread;
    ThreadId tid; /* Valgrind's number for it */
    Bool collecting;
    JrShadow shadow;
} Recorder;

extern Recorder recorder;

void recorder_start(void);

/* Whether a mode's quick helpers may be used. */
Bool recorder_is_unfiltered(void);

/* The mode has begun a file, in which nothing is shown yet. */
void recorder_begin(Bool collecting);
void recorder_collect(Bool on);

/* A thread runs; and the thread that ran stopped at `time`. */
void recorder_run(UInt thread, JrFlow *flow);
void recorder_pause(ULong time, JrPause reason, UInt syscall);

void recorder_event(const JrFields *fields);

/* Gives True. It is the snapshot of a mode that has everything in the file already. */
Bool recorder_mark(const HChar *text);

/* Shows the frames that --min-duration is holding back. */
void recorder_flush(void);

/* The shadow stack's listeners, for those who push and pop plain frames themselves. */
void recorder_entered(void *context, JrStack *stack, bool is_call);
void recorder_leaving(void *context, JrStack *stack);

#endif
