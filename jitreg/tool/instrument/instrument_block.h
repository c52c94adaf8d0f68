/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the two files of the instrumentation share. */
#ifndef JITREG_TOOL_INSTRUMENT_INSTRUMENT_BLOCK_H
#define JITREG_TOOL_INSTRUMENT_INSTRUMENT_BLOCK_H

#include "jitreg/tool/arch.h"
#include "jitreg/tool/instrument/asked.h"
#include "jitreg/tool/instrument/helpers.h"
#include "jitreg/tool/instrument/ir.h"

typedef struct {
    IRSB *out;
    const VexGuestExtents *extents;
    UInt index;     /* for the block counter */
    Region region;  /* of the current instruction */
    Addr address;   /* of the current instruction */
    Addr following; /* of the one after it */
    UWord uncounted;
    Bool repeats;   /* the current instruction counts only when control leaves it */
    IRExpr *sp;     /* the stack pointer's latest value in this block, if it was set */
    Bool *is_local; /* for each temporary: whether it derives from the stack or frame pointer */
    Bool *is_shift; /* and whether it does so by adding a computed amount */
} Block;

static inline IRExpr *stack_pointer(const Block *block)
{
    return block->sp ? block->sp : ir_assign(block->out, Ity_I64, IRExpr_Get(ARCH_SP, Ity_I64));
}

static inline Bool is_compiled_function(const Region *region)
{
    return region->kind == REGION_SYMBOL || region->kind == REGION_STRIPPED;
}

/* For a block that ends so. Both hand `uncounted` to the helper, and may change where it goes. */
void instrument_call(Block *block, const Helpers *helpers);
void instrument_return(Block *block, const Helpers *helpers, Bool counting, Bool keeps_site);

#endif
