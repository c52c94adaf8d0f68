/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Says when a snapshot holds only a part of the slow call that set it off. Part of modes/ring.c. */
#ifndef JITREG_TOOL_MODES_RING_SHORTFALL_H
#define JITREG_TOOL_MODES_RING_SHORTFALL_H

#include "pub_tool_basics.h"

#include "jitreg/trace/ring.h"

enum {
    RING_SIZE_MOST = 1 << 30
};

typedef struct {
    UInt function;
    UInt thread; /* on which it ended */
    ULong start, end;
    ULong place; /* of its entry, from shortfall_place */
} SlowCall;

/* Stands for where the next event goes in this thread's ring. */
ULong shortfall_place(const JrRing *ring, UInt thread);

/* If the ring, which is that of the call's thread, has lost the call's beginning, warns of that and
 * notes it in the open recording. The ring's last run must have ended. */
void shortfall_report(const SlowCall *call, const JrRing *ring);

#endif
