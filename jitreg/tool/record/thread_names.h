/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names and kernel's ids of threads, which outlast them for files that are written later. */
#ifndef JITREG_TOOL_RECORD_THREAD_NAMES_H
#define JITREG_TOOL_RECORD_THREAD_NAMES_H

#include "pub_tool_basics.h"

/* Call it before any guest code runs. */
void thread_names_start(void);

/* Call it on the thread itself. Writes its record if anything has changed. */
void thread_names_update(UInt thread);

/* In a forked child. */
void thread_names_clear(void);

/* Writes the facts to a newly opened file. */
void thread_names_write_all(void);

#endif
