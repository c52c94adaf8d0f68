/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the address space manager knows of the guest's mappings, and what it forgets. */
#include "jitreg/core/host/mappings.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_debuginfo.h"
#include "pub_core_libcbase.h"
#include "pub_core_mallocfree.h"
#include "pub_core_rangemap.h"

#include "jitreg/core/pub_core_jit.h"

/* The address space manager does not record which mappings are shared. NULL until one is. */
static RangeMap *mappings_shared;
static RangeMap *mappings_gone; /* 1 where code was ever unmapped; NULL until some is */

bool jr_core_is_shared(Addr a)
{
    UWord first = 0;
    UWord last = 0;
    UWord shared = 0;
    if (mappings_shared)
        VG_(lookupRangeMap)(&first, &last, &shared, mappings_shared, a);
    return shared != 0;
}

void jr_core_note_mapping(Addr start, SizeT size, bool shared)
{
    if (shared && !mappings_shared)
        mappings_shared = VG_(newRangeMap)(VG_(malloc), "jitreg.shared", VG_(free), 0);
    if (mappings_shared && size > 0)
        VG_(bindRangeMap)(mappings_shared, start, start + VG_PGROUNDUP(size) - 1, shared);
}

/* So Linux shows a memfd, or a temporary file that was unlinked before it was mapped. */
static bool mappings_has_no_path(const NSegment *segment)
{
    const HChar *file = VG_(am_get_filename)(segment);
    return file && VG_(strstr)(file, " (deleted)");
}

bool jr_core_is_generated(Addr a)
{
    const NSegment *segment = VG_(am_find_nsegment)(a);
    if (!segment || segment->kind != SkFileC)
        return segment && (segment->kind == SkAnonC || segment->kind == SkShmC);
    return (segment->hasW || jr_core_is_shared(a) || mappings_has_no_path(segment)) &&
           !VG_(find_DebugInfo)(VG_(current_DiEpoch)(), a);
}

const HChar *jr_core_mapped_file(Addr a)
{
    const NSegment *segment = VG_(am_find_nsegment)(a);
    return segment ? VG_(am_get_filename)(segment) : NULL;
}

void jr_core_mark_gone(Addr start, Addr end)
{
    if (!mappings_gone)
        mappings_gone = VG_(newRangeMap)(VG_(malloc), "jitreg.unmapped", VG_(free), 0);
    VG_(bindRangeMap)(mappings_gone, start, end - 1, 1);
}

bool jr_core_is_gone(Addr a)
{
    UWord first = 0;
    UWord last = 0;
    UWord had_code = 0;
    if (mappings_gone)
        VG_(lookupRangeMap)(&first, &last, &had_code, mappings_gone, a);
    if (!had_code)
        return false;
    const NSegment *segment = VG_(am_find_nsegment)(a);
    bool is_guests = segment && (segment->kind & (SkAnonC | SkFileC | SkShmC));
    return !is_guests || !(segment->hasR || segment->hasW || segment->hasX);
}

Bool VG_(jit_is_in_use)(Addr start, SizeT size)
{
    for (Addr a = start; a - start < size;) {
        const NSegment *segment = VG_(am_find_nsegment)(a);
        if (!segment)
            return !VG_(am_covered_by_single_free_segment)(a, size - (a - start));
        if (segment->hasT || segment->hasR || segment->hasX)
            return True;
        a = segment->end + 1;
    }
    return False;
}

Bool VG_(jit_is_generated)(Addr a)
{
    return jr_core_is_generated(a);
}

const HChar *VG_(jit_mapped_file)(Addr a)
{
    return jr_core_mapped_file(a);
}
