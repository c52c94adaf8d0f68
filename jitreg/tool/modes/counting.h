/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For a mode that counts instructions and keeps no frames: which thread counts at each moment, as
 * threads take turns and collection goes on and off. */
#ifndef JITREG_TOOL_MODES_COUNTING_H
#define JITREG_TOOL_MODES_COUNTING_H

#include "jitreg/tool/record/stacks.h"

/* The recording begins, and no thread counts. `choose` is told of each that does from then on, or
 * of 0 when none does. */
void counting_begin(void (*choose)(UInt thread));

/* That thread, or 0. */
UInt counting_thread(void);

/* These serve as the Mode's members of the same names, or within them. */
void counting_enter(JrFrame *frame, UInt function, ULong time, Bool is_call);
void counting_exit(JrFrame *frame, ULong time);
void counting_jump(JrFrame *frame, UInt function, ULong time);
void counting_run(StackState *state, ULong time);
void counting_pause(ULong time, JrPause reason, UInt syscall);
void counting_event(ULong time, const JrFields *fields);

#endif
