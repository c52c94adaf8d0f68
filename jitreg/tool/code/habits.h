/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Code that has come and gone several times at one address, with the same bytes and never a name,
 * is a *habit*. From then on it counts in one body, whose instructions are fixed and so take no
 * late name. Otherwise each return of it would take more memory. */
#ifndef JITREG_TOOL_CODE_HABITS_H
#define JITREG_TOOL_CODE_HABITS_H

#include "jitreg/tool/code/instructions.h"

/* These gone instructions are being closed, so no name can reach them any more. */
void habits_note(InstructionList list);

/* The body of the habit that is now at this address of unnamed code, or 0. */
UInt habits_find(Addr address);

/* The landing at an address in such a body. */
UInt habits_landing(Addr address, UInt body);

/* The range has been unmapped or named. Visits those of its landings that have been handed out. */
void habits_leave(Addr start, Addr end, void (*visit)(UInt landing));

#endif
