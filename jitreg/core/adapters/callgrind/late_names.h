/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Late names in Callgrind.
 *
 * Callgrind names a block when it translates it, and charges it to the function that was last
 * called. But generated code may get its name afterwards, and is often entered by a jump. So while
 * a dump is written, each of its blocks is lent to the function that really owns the address. The
 * loan must then end, as Callgrind's tables are keyed on what it changes. Nothing here fails. */
#ifndef JITREG_CORE_ADAPTERS_CALLGRIND_LATE_NAMES_H
#define JITREG_CORE_ADAPTERS_CALLGRIND_LATE_NAMES_H

#include "callgrind/global.h"

/* `bb` is about to run for the first time. A few words are kept if it is generated code. */
void CLG_(jit_first_run)(BB *bb);

/* These go around the writing of each dump, and take a step for each such block's contexts. */
void CLG_(jit_begin_dump)(void);
void CLG_(jit_end_dump)(void);

#endif
