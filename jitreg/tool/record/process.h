/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The life of the process and of its output: start, fork, exec and exit. */
#ifndef JITREG_TOOL_RECORD_PROCESS_H
#define JITREG_TOOL_RECORD_PROCESS_H

#include "pub_tool_basics.h"

#include "jitreg/tool/record/mode.h"

/* Starts output/, symbols/ and record/, and then the mode. Ends the run if the output cannot be
 * written. */
void process_start(const Mode *mode);
void process_finish(Int exit_code);

void process_before_syscall(ThreadId tid, UInt number, UWord *args, UInt count);
void process_after_syscall(ThreadId tid, UInt number, UWord *args, UInt count, SysRes result);

#endif
