/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Taking the lines, inlined calls and unwind data of an object that a runtime built for GDB. */
#ifndef JITREG_DEBUGINFO_OBJECT_H
#define JITREG_DEBUGINFO_OBJECT_H

#include "jitreg/debuginfo/tables.h"
#include "jitreg/registry/elf.h"

/* Call it once the object's symbols are in the registry, with `owner` as theirs. Only they get
 * any of this, so all of it goes when they do. */
void jr_object_read_tables(const JrTables *tables, const JrElf *elf, uint32_t owner);

#endif
