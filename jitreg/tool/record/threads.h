/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The guest's threads: when each runs and waits, and what signals do to it. */
#ifndef JITREG_TOOL_RECORD_THREADS_H
#define JITREG_TOOL_RECORD_THREADS_H

#include "pub_tool_basics.h"

#include "jitreg/trace/format.h"

/* Subscribes to the scheduler's events. Numbers up to `last` were used before an exec. */
void threads_start(UInt last);
UInt threads_last(void);

/* Makes the thread the recorder's current one, as before acting for it outside guest code. */
void threads_select(ThreadId tid);

/* If the last thread to run is in a system call, ends its running there. For acting from outside.
 */
void threads_settle(void);

/* Like recorder_collect, but a start also shows the threads that are not running. */
void threads_collect(Bool on);

void threads_before_syscall(ThreadId tid, UInt number, Bool is_valgrinds_work);
void threads_after_syscall(ThreadId tid, UInt number);

/* In a forked child: `tid` is the only thread left, and the first of a new file. */
void threads_after_fork(ThreadId tid);

/* How the process ended, once all threads have. */
JrEnd threads_ending(ULong *detail);

#endif
