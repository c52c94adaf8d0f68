/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds the helpers to a block, only where control can leave its function. */
#ifndef JITREG_TOOL_INSTRUMENT_INSTRUMENT_H
#define JITREG_TOOL_INSTRUMENT_INSTRUMENT_H

#include "pub_tool_basics.h"

#include "pub_tool_tooliface.h"

#include "jitreg/tool/instrument/helpers.h"

/* Counts instructions by block, in place of the clock. */
typedef struct BlockCounter {
    /* Gives a number for the block that is being translated. */
    UInt (*find)(Addr address, SizeT size);
    /* Adds code that counts `amount` instructions for it. */
    void (*add)(IRSB *out, UInt block, IRExpr *amount);
} BlockCounter;

/* Call it once the options are finished. Either pointer may be NULL. `quick` is used wherever the
 * options and the clock allow. With `keeps_return_site`, each return's shortcut leaves its address
 * at RETURN_SITE_OFFSET. */
void instrument_start(const Helpers *quick, const BlockCounter *by_block, Bool keeps_return_site);

/* Call it before instrument_start, if the mode counts instructions in a way of its own. `count`
 * then gets each block first, and the clock and the translation cache are not used. */
void instrument_count_with(IRSB *(*count)(IRSB *in));

IRSB *instrument_block(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                       const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                       IRType host_word);

#endif
