/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Telling generated code from ordinary code, and the care that --jit=yes takes of it. */
#include "jitreg/core/glue.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_debuginfo.h"
#include "pub_core_libcbase.h"
#include "pub_core_mallocfree.h"
#include "pub_core_rangemap.h"

/* The address space manager does not record which mappings are shared. NULL until one is. */
static RangeMap *generated_shared;

bool jr_core_is_shared(Addr a)
{
    UWord first = 0;
    UWord last = 0;
    UWord shared = 0;
    if (generated_shared)
        VG_(lookupRangeMap)(&first, &last, &shared, generated_shared, a);
    return shared != 0;
}

void jr_core_note_mapping(Addr start, SizeT size, bool shared)
{
    if (shared && !generated_shared)
        generated_shared = VG_(newRangeMap)(VG_(malloc), "jitreg.shared", VG_(free), 0);
    if (generated_shared && size > 0)
        VG_(bindRangeMap)(generated_shared, start, start + VG_PGROUNDUP(size) - 1, shared);
}

/* So Linux shows a memfd, or a temporary file that was unlinked before it was mapped. */
static bool generated_has_no_path(const NSegment *segment)
{
    const HChar *file = VG_(am_get_filename)(segment);
    return file && VG_(strstr)(file, " (deleted)");
}

bool jr_core_is_generated(Addr a)
{
    const NSegment *segment = VG_(am_find_nsegment)(a);
    if (!segment || segment->kind != SkFileC)
        return segment && (segment->kind == SkAnonC || segment->kind == SkShmC);
    return (segment->hasW || jr_core_is_shared(a) || generated_has_no_path(segment)) &&
           !VG_(find_DebugInfo)(VG_(current_DiEpoch)(), a);
}

Bool VG_(has_precise_faults)(Addr ip)
{
    return (jr_core_care() & JR_CARE_REGISTERS) && jr_core_is_generated(ip);
}

/* How a store could reach the code at `a`. */
static UInt generated_store_care(Addr a)
{
    const NSegment *segment = VG_(am_find_nsegment)(a);
    if (segment->kind != SkAnonC || jr_core_is_shared(a))
        return VEX_CARE_STORES | VEX_CARE_ALIASES;
    return segment->hasW ? VEX_CARE_STORES : 0;
}

UInt VG_(jit_guard_block)(const VexGuestExtents *extents, VexRegisterUpdates *updates)
{
    UInt care = 0;
    for (UInt i = 0; jr_core_care() && i < extents->n_used; i++) {
        if (!jr_core_is_generated(extents->base[i]))
            continue;
        if (jr_core_care() & JR_CARE_CHECK_CODE)
            care |= 1U << i | generated_store_care(extents->base[i]);
        if (jr_core_care() & JR_CARE_REGISTERS)
            care |= VEX_CARE_FAULTS;
    }
    if ((care & VEX_CARE_FAULTS) && *updates < VexRegUpdAllregsAtMemAccess)
        *updates = VexRegUpdAllregsAtMemAccess;
    return care;
}
