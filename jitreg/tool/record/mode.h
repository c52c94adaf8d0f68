/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A --mode: its options, and what it does with the events that pass the filters.
 *
 * To add one, define a Mode in a new file of modes/, and list it in modes/modes.c and local.mk. Its
 * number and name go with JrMode in jitreg/trace/format.h. modes/trace.c is the smallest example,
 * and modes/streaming.h and modes/snapshots.h are the two ready ways to write a recording. A mode
 * that keeps no frames takes its events from modes/counting.h. */
#ifndef JITREG_TOOL_RECORD_MODE_H
#define JITREG_TOOL_RECORD_MODE_H

#include "pub_tool_basics.h"

#include "libvex_ir.h"

#include "jitreg/tool/output/output.h"
#include "jitreg/tool/record/stacks.h"

/* An option that does not fit every mode. A list of them ends with a NULL `start`. */
typedef struct {
    const HChar *start;  /* of the argument, as in "--ring-size=" */
    const HChar *reason; /* for the user whose mode it does not fit */
} OptionRule;

/* Events are well nested on each stack and come in order of time, and those of frames only while a
 * thread runs. A frame's `shown` is set just after `enter`, and is still set during `exit`. Its
 * `time` and `data` are the mode's in between. Members marked "optional" may be NULL. */
typedef struct {
    const HChar *product; /* "the trace"; NULL if the mode says what it wrote */

    /* ---- Options. All of these are optional. ---- */

    const HChar *usage; /* its part of --help */
    /* True if the argument is one of its own. It is asked whichever mode is chosen. */
    Bool (*parse_option)(const HChar *argument);
    /* The mode is chosen, and all options are read. It may change `options`, or end the run. */
    void (*finish_options)(void);
    const OptionRule *own_options;     /* refused in each mode that does not list them too */
    const OptionRule *refused_options; /* shared ones that do not fit this mode */
    const FileOption *extra_files;     /* as for output_start */

    /* ---- Instrumentation, which the recorder never uses. All of these are optional. ---- */

    /* By clock, from instrument/quick.h. They stand in for the general helpers when no filter or
     * marker is in use. */
    const struct Helpers *quick[JR_CLOCK_CPU + 1];
    /* These two are as in instrument/instrument.h. */
    const struct BlockCounter *counter;
    Bool keeps_return_site;
    /* Likewise. */
    IRSB *(*instrument)(IRSB *in);

    /* ---- The recording ---- */

    /* The process starts, or is the child of a fork. False if there is no file to write. */
    Bool (*begin)(Output *output);
    /* The process ends or calls exec: write what is due and end the recording. */
    void (*end)(Output *output, JrEnd reason, ULong detail);
    /* The exec failed. */
    void (*resume)(Output *output);

    /* ---- Events ---- */

    /* A frame is shown. If not `is_call`, its function began out of sight. */
    void (*enter)(JrFrame *frame, UInt function, ULong time, Bool is_call);
    void (*exit)(JrFrame *frame, ULong time);
    /* A shown frame goes on in another function, as at a tail call. */
    void (*jump)(JrFrame *frame, UInt function, ULong time);
    /* `state->thread` runs on this stack, until the next of either. */
    void (*run)(StackState *state, ULong time);
    void (*pause)(ULong time, JrPause reason, UInt syscall);
    /* Any other event of docs/format.md. Time 0 means as soon as possible. */
    void (*event)(ULong time, const JrFields *fields);
    /* The guest or the user asks for one. False if none was taken. */
    Bool (*snapshot)(const HChar *label);

    /* Optional: the stack's thread has waited from `state->since` until then. */
    void (*waited)(StackState *state, ULong until);
    /* Optional: the stack is dropped, or collection has stopped since it ran. Its frames are still
     * as they were shown. Its `data` is freed afterwards. */
    void (*forget)(StackState *state);
    /* Optional: it has paused for the last time, and its stacks are dropped. */
    void (*thread_ended)(UInt thread);
    /* Optional: the instruction there has faulted in the middle of its block. */
    void (*faulted)(Addr address);
    /* Optional: the running thread is about to run a signal handler. */
    void (*handler_begins)(Addr address);
    /* Optional: guest code is about to run, or has stopped after so many blocks in all. Only in the
     * second case may translations be discarded. */
    void (*poll)(Bool has_stopped, ULong blocks);
    /* Optional: a system call has returned. */
    void (*after_syscall)(UInt number, const UWord *args, SysRes result);
    /* Optional: whether it has stopped for good, so that there is no use in collecting. */
    Bool (*is_full)(void);
} Mode;

#endif
