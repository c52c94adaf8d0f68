/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Printing the running thread's shadow stack, which needs no frame pointers or unwind data. */
#ifndef JITREG_TOOL_RECORD_BACKTRACE_H
#define JITREG_TOOL_RECORD_BACKTRACE_H

#include "pub_tool_basics.h"

/* `ip` is where the innermost function stands. */
void backtrace_print(const HChar *heading, Addr ip);

/* For --backtrace-at, once the frame is pushed. */
void backtrace_print_entry(void);

#endif
