/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Stands between the shadow stack and the mode: decides which frames are shown, and keeps what is
 * shown well nested through filters, starts, stops and changes of stack. */
#ifndef JITREG_TOOL_RECORD_RECORDER_H
#define JITREG_TOOL_RECORD_RECORDER_H

#include "pub_tool_basics.h"

#include "jitreg/stack/shadow.h"
#include "jitreg/tool/record/mode.h"
#include "jitreg/trace/encoder.h"

/* A frame's `resume` is the host address for its return (instrument/shortcuts.h). It is 0 if the
 * frame never had one, and this if neither it nor any beneath has. */
enum {
    RESUME_VOID = 1
};

/* Where a return or a jump goes. */
typedef struct {
    Addr sp;
    Addr target;
} Transfer;

/* A mode may add this to a frame's `marks`. A new frame lacks it, shown or not, and any frame may
 * lose it. */
enum {
    FRAME_HAS_DATA = 128
};

typedef struct {
    JrStack *stack; /* of the thread that last ran */
    JrFlow *flow;
    UInt thread;
    ThreadId tid; /* Valgrind's number for it */
    Bool collecting;
    Bool is_at_start; /* the frame being shown is that of the marker which began collection */
    const Mode *mode;
    JrShadow shadow;
    /* The general helpers set these while they run. */
    Transfer transfer;    /* otherwise its target is 0 */
    Bool is_in_mid_block; /* where the guest's registers may be out of date */
} Recorder;

extern Recorder recorder;

/* A marker calls `collect`, which is to call recorder_collect. */
void recorder_start(const Mode *mode, void (*collect)(Bool on));

/* The mode has begun a file, in which nothing is shown yet. */
void recorder_begin(Bool collecting);
/* Starts or stops collection. */
void recorder_collect(Bool on);

/* A thread runs; and the thread that ran stopped at `time`. */
void recorder_run(UInt thread, JrFlow *flow);
void recorder_pause(ULong time, JrPause reason, UInt syscall);

/* Passes on an event that is not about a frame. */
void recorder_event(const JrFields *fields);

/* Gives True. It is the snapshot of a mode that has everything in the file already. */
Bool recorder_mark(const HChar *text);

/* Shows the frames that --min-duration is holding back. */
void recorder_flush(void);

/* Prints the current stack. `ip` is where its innermost function stands. */
void recorder_backtrace(const HChar *heading, Addr ip);

/* A translation was discarded, and any frame's `resume` may have lain in it. */
void recorder_void_resumes(void);

/* The shadow stack's listeners, for those who push and pop plain frames themselves. */
void recorder_entered(void *context, JrStack *stack, bool is_call);
void recorder_leaving(void *context, JrStack *stack);

#endif
