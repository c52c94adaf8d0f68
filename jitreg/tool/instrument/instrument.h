/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds the helpers to a block, only where control can leave its function. */
#ifndef JITREG_TOOL_INSTRUMENT_INSTRUMENT_H
#define JITREG_TOOL_INSTRUMENT_INSTRUMENT_H

#include "pub_tool_basics.h"

#include "pub_tool_tooliface.h"

#include "jitreg/tool/instrument/helpers.h"

/* Counts instructions by block, in place of the clock. */
typedef struct {
    UInt (*find)(Addr address, SizeT size);
    void (*add)(IRSB *out, UInt block, IRExpr *amount);
} BlockCounter;

extern const BlockCounter bbv_counter;

/* `counts`: whether instructions are counted. Either pointer may be NULL. */
void instrument_start(const Helpers *chosen, Bool counts, const BlockCounter *by_block);

IRSB *instrument_block(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                       const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                       IRType host_word);

#endif
