/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls that go past a linker's stub, and returns that the processor can predict.
 *
 * These take the place of Valgrind's own predicted returns, because the helpers have to be called
 * anyway. A call's shortcut is a helper that leaves by a jump and gives 0, so its return
 * address stays on the processor's prediction stack. The frame keeps that address as `resume`. The
 * guest's return then becomes a real return to there, giving 1, whereupon the calling block jumps
 * straight to the guest's return address. */
#ifndef JITREG_TOOL_INSTRUMENT_SHORTCUTS_H
#define JITREG_TOOL_INSTRUMENT_SHORTCUTS_H

#include "pub_tool_basics.h"

#include "libvex.h"

#include "jitreg/tool/arch.h"

enum {
    /* Where in the guest state a returning block leaves its uncounted instructions. */
    RETURN_COUNT_OFFSET = sizeof(VexGuestArchState),
    /* And, for samples, its last instruction: the guest's own pointer has moved on by then. */
    RETURN_SITE_OFFSET = RETURN_COUNT_OFFSET + sizeof(Addr),
};

/* Call it before the options are read. */
void shortcuts_start(void);

/* Whether the block being translated may go past `stub`, and take the function at `target` as
 * known. If so, the translation will be discarded when the code at either address is. */
Bool shortcuts_skip_stub(const VexGuestExtents *extents, Addr stub, Addr target);

#endif
