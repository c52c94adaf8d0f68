/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One step from a frame to its caller by unwind data, and reading the stack without faults. */
#ifndef JITREG_CORE_UNWIND_STEP_H
#define JITREG_CORE_UNWIND_STEP_H

#include "pub_core_basics.h"

#include "jitreg/callers/callers.h"

/* The guest's memory, for jitreg/callers. Any address may be asked for, at the cost of a search of
 * the mappings. Its context is not used. */
extern const JrMemory jr_step_memory;

/* Turns `frame` into its caller by an ELF object's unwind data or the guest's, reading only within
 * [low, high]. False, with `frame` unchanged, if there is none or the caller is not plausible. */
bool jr_step_by_info(JrRegisters *frame, Addr low, Addr high);

#endif
