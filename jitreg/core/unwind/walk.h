/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Walking a stack for our own ends. The walks that Valgrind makes are in pub_core_jit.h. */
#ifndef JITREG_CORE_UNWIND_WALK_H
#define JITREG_CORE_UNWIND_WALK_H

#include "pub_core_basics.h"

/* Makes up the notes that the thread's open calls would have left if they had been tracked. A frame
 * without unwind data needs a frame record, unless it has only just been called; otherwise
 * backtraces end there. The thread must be between two blocks. Takes time linear in its depth. */
void jr_walk_note_open_calls(ThreadId tid);

#endif
