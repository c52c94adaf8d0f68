/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The life of the process and of its output: start, fork, exec and exit. */
#ifndef JITREG_TOOL_RECORD_PROCESS_H
#define JITREG_TOOL_RECORD_PROCESS_H

#include "pub_tool_basics.h"

/* Starts the other modules. Ends the run if the output cannot be written. */
void process_start(void);
void process_finish(Int exit_code);

void process_before_syscall(ThreadId tid, UInt number, UWord *args, UInt count);
void process_after_syscall(ThreadId tid, UInt number, UWord *args, UInt count, SysRes result);

#endif
