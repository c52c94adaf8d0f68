/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source position of an instruction, with the inlined calls that lead to it. */
#ifndef JITREG_TOOL_CODE_POSITIONS_H
#define JITREG_TOOL_CODE_POSITIONS_H

#include "pub_tool_basics.h"

#include "jitreg/core/pub_tool_jit.h"

/* 0 stands for unknown, or for none. */
typedef struct {
    UInt file; /* a path id */
    UInt line;
    UInt inlined; /* the innermost inlined call */
} Position;

typedef struct {
    UInt outer; /* a smaller id, or 0 */
    UInt file;
    UInt line;
    const HChar *name;
} InlinedCall;

Position positions_in_object(Addr address);
Position positions_in_entry(const JitEntryRef *entry, Addr address);

/* Inlined calls have the ids from 1 to the last. */
UInt positions_last_inlined(void);
InlinedCall positions_inlined(UInt id);

#endif
