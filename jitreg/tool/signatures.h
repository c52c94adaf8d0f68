/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --values: which functions have their arguments and results recorded, and as what types. */
#ifndef JITREG_TOOL_SIGNATURES_H
#define JITREG_TOOL_SIGNATURES_H

#include "pub_tool_basics.h"

#include "jitreg/trace/signature.h"

/* Signatures are numbered from 1 to this. */
extern UInt signatures_given;

/* True if the argument is that option. A bad one ends the run. */
Bool signatures_parse(const HChar *argument);

/* The number of the first whose pattern matches the function, or 0. It fits a byte. */
UInt signatures_match(const HChar *function);

const JrSignature *signatures_get(UInt number);

/* A function of that number, which may be 0, had run before its name came. */
void signatures_note_late_name(UInt number);

/* Warns of those that matched nothing, or came too late for some calls. */
void signatures_warn(void);

#endif
