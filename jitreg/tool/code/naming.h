/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives each instruction its body and position. For generated code that is done at the last moment,
 * when its name is retired or the counts are written, so names and lines may come at any time. */
#ifndef JITREG_TOOL_CODE_NAMING_H
#define JITREG_TOOL_CODE_NAMING_H

#include "pub_tool_basics.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/symbols/places.h"

/* What is known about the code that is being translated. Start each block with zeros. */
typedef struct {
    Region region;   /* of the latest instruction */
    Addr start, end; /* within which the rest holds */
    UInt body;       /* in an ELF object, or a habit */
    Bool has_lines;
    JitEntryRef entry; /* if the region is REGION_JIT */
} Surroundings;

/* Call it once, after places_start. */
void naming_start(void);

/* The id of an instruction that is being translated. */
UInt naming_find(Surroundings *around, Addr address, UInt size);

/* Brings the bodies and positions of all open instructions up to date. */
void naming_update(void);

#endif
