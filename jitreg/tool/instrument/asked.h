/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What instrumenting needs to know of the run. It must learn nothing in any other way, since the
 * translation cache asks the same again before it reuses a block. */
#ifndef JITREG_TOOL_INSTRUMENT_ASKED_H
#define JITREG_TOOL_INSTRUMENT_ASKED_H

#include "jitreg/tool/symbols/places.h"

/* As places_region and places_is_fixed. */
Region asked_region(Addr address);
Bool asked_is_fixed(Addr source, Addr target);

/* The number of the function at `address`, only for use as a constant: see VG_(jit_ask_each_run).
 */
UWord asked_function(Addr address);

/* Whether --values names the function at `address`, or one that it may stand in for. */
Bool asked_has_values(Addr address);

typedef struct {
    Addr slot;   /* through which the stub jumps; 0 if it is none, or cannot be read */
    Addr target; /* what the slot holds now */
    UWord instructions;
    UWord
        may_skip; /* nothing but a discard would change the stub, and no debugger may stop there */
} Stub;

Stub asked_stub(Addr address);

#endif
