/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps the map of cells in step with the guest's mappings. */
#ifndef JITREG_TOOL_EMITTERS_MAPPINGS_H
#define JITREG_TOOL_EMITTERS_MAPPINGS_H

#include "pub_tool_basics.h"

#include "jitreg/emitters/cells.h"

/* Sets the map up. Call it once. */
void mappings_start(JrCells *given);

/* Does nothing before that. */
void mappings_after_syscall(UInt number, const UWord *args, SysRes result);

#endif
