/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Printing a thread's shadow stack, which needs no frame pointers or unwind data. */
#ifndef JITREG_TOOL_RECORD_BACKTRACE_H
#define JITREG_TOOL_RECORD_BACKTRACE_H

#include "pub_tool_basics.h"

#include "jitreg/stack/shadow.h"

/* `ip` is where the innermost function stands. `thread` is its number in the recording. */
void backtrace_print(const HChar *heading, const JrStack *stack, UInt thread, ThreadId tid,
                     Addr ip);

#endif
