/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Discarding the translations of a range whose name changed, at the least cost. */
#include "jitreg/core/host/translations.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_transtab.h"

#include "jitreg/core/pub_tool_jit.h"

/* m_transtab.c indexes translations by aligned runs of this size. Without the patch for quick
 * discards, a range that crosses into the next run scans everything, which is 500 times slower. */
enum {
    DISCARD_RUN = 8192,
    DISCARD_MOST_RUNS = 64
};

static void discard_one(Addr start, Addr end)
{
    VG_(discard_translations)(start, end - start, "jr_core_discard");
}

void jr_core_discard(Addr start, Addr end)
{
    const NSegment *segment = VG_(am_find_nsegment)(start);
    if (segment && end - 1 <= segment->end && !segment->hasT)
        return;
    if (end - start > (Addr)DISCARD_RUN * DISCARD_MOST_RUNS) {
        discard_one(start, end);
        return;
    }
    while (start < end) {
        Addr last = start | (DISCARD_RUN - 1);
        Addr stop = last < end ? last + 1 : end;
        /* Unmapped memory has no translations, or is about to lose them. */
        if (VG_(am_find_nsegment)(start) || VG_(am_find_nsegment)(stop - 1))
            discard_one(start, stop);
        start = stop;
    }
}

void VG_(jit_discard)(Addr start, Addr end)
{
    jr_core_discard(start, end);
}
