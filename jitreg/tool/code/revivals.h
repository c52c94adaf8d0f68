/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Code that comes back at its old address, with the same name, bytes and positions, goes on with
 * its old body and instructions. Otherwise a JIT that makes the same code again and again would
 * fill the memory in a long run. */
#ifndef JITREG_TOOL_CODE_REVIVALS_H
#define JITREG_TOOL_CODE_REVIVALS_H

#include "jitreg/tool/code/instructions.h"

/* These instructions of one body have just been closed, and its entry is going. */
void revivals_note(InstructionList list);

/* Call it before looking for an instruction at an address in a named entry. Gives the entry. */
JitEntryRef revivals_enter(Addr address);

#endif
