/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A place is a thread above the low bits of a position in its ring. */
#include "jitreg/tool/modes/ring_shortfall.h"

#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_xarray.h"

#include "jitreg/tool/options.h"
#include "jitreg/tool/output/recording.h"
#include "jitreg/tool/symbols/functions.h"

enum {
    POSITION_BITS = 40
};

#define POSITION_MASK ((1ULL << POSITION_BITS) - 1)

ULong shortfall_place(const JrRing *ring, UInt thread)
{
    return (ULong)thread << POSITION_BITS | (jr_ring_position(ring) & POSITION_MASK);
}

static void add_duration(XArray *text, ULong duration)
{
    if (options.clock == JR_CLOCK_INSTR)
        VG_(xaprintf)(text, "%'llu instr", duration);
    else
        VG_(xaprintf)(text, "%llu.%03llu ms", duration / 1000000, duration / 1000 % 1000);
}

/* It leaves a margin, since the next run's call may be a little longer. */
static void add_cure(XArray *text, ULong needed)
{
    ULong size = JR_RING_LEAST;
    while (size < needed + needed / 8 && size < RING_SIZE_MOST)
        size *= 2;
    UInt unit = size >= 1 << 30 ? 3 : size >= 1 << 20 ? 2 : 1;
    if (size >= needed)
        VG_(xaprintf)(text, "; --ring-size=%llu%c would hold it all", size >> 10 * unit,
                      " KMG"[unit]);
    else
        VG_(xaprintf)(text, "; no ring would hold it all, so leave out short calls with "
                            "--min-duration, or use --mode=profile");
}

void shortfall_report(const SlowCall *call, const JrRing *ring)
{
    ULong reach = jr_ring_reach(ring);
    ULong words = (jr_ring_position(ring) - call->place) & POSITION_MASK;
    /* A fibre may have begun the call on another thread. */
    Bool is_in_one_ring = call->place >> POSITION_BITS == call->thread;
    if (is_in_one_ring ? words <= (ULong)(ring->end - ring->words) : reach <= call->start)
        return;
    XArray *text = VG_(newXA)(VG_(malloc), "jitreg.shortfall", VG_(free), sizeof(HChar));
    VG_(xaprintf)(text, "only the last ");
    add_duration(text, call->end > reach ? call->end - reach : 0);
    VG_(xaprintf)(text, " of the call of %s, which took ", functions_name(call->function));
    add_duration(text, call->end - call->start);
    if (is_in_one_ring)
        add_cure(text, words * sizeof *ring->words);
    else
        VG_(xaprintf)(text, "; a larger --ring-size would hold more");
    VG_(addBytesToXA)(text, "", 1);
    VG_(umsg)("Warning: the snapshot holds %s.\n", (const HChar *)VG_(indexXA)(text, 0));
    recording_info("shortfall", VG_(indexXA)(text, 0));
    VG_(deleteXA)(text);
}
