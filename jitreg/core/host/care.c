/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which code is due care, and telling the translator so. */
#include "jitreg/core/host/care.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_debuginfo.h"
#include "pub_core_libcbase.h"
#include "pub_core_mallocfree.h"
#include "pub_core_rangemap.h"

#include "jitreg/core/host/mappings.h"
#include "jitreg/core/host/translations.h"
#include "jitreg/core/pub_core_jit.h"

#if defined(VGA_amd64) || defined(VGA_x86) || defined(VGA_s390x)
#define CARE_NEEDED JR_CARE_ALL
#else
/* Here a program must announce new code to the processor, and Valgrind hears that. */
#define CARE_NEEDED JR_CARE_REGISTERS
#endif

static UInt care_taken = CARE_NEEDED;

/* 1 where the guest has made a file's pages executable after mapping them. NULL until it does. */
static RangeMap *care_altered;

void jr_care_take_all(void)
{
    care_taken = CARE_NEEDED;
}

void jr_care_leave_out(UInt parts)
{
    care_taken &= ~parts;
}

static bool care_is_altered(Addr a)
{
    UWord first = 0;
    UWord last = 0;
    UWord is_altered = 0;
    if (care_altered)
        VG_(lookupRangeMap)(&first, &last, &is_altered, care_altered, a);
    return is_altered != 0;
}

bool jr_care_is_due(Addr a)
{
    const NSegment *segment = VG_(am_find_nsegment)(a);
    bool is_in_file = segment && segment->kind == SkFileC;
    return (is_in_file && (segment->hasW || care_is_altered(a))) || jr_core_is_generated(a);
}

bool jr_care_note_mapping(Addr start, SizeT size, UWord protection)
{
    if (care_altered && size > 0)
        VG_(bindRangeMap)(care_altered, start, start + VG_PGROUNDUP(size) - 1, 0);
    return (protection & VKI_PROT_EXEC) && jr_care_is_due(start);
}

/* The dynamic linker writes to the text of some objects, but only before any of it has run. */
static bool care_is_being_loaded(const NSegment *segment)
{
    for (const DebugInfo *di = NULL; !segment->hasT && (di = VG_(next_DebugInfo)(di));) {
        Addr text = VG_(DebugInfo_get_text_avma)(di);
        if (text >= segment->start && text <= segment->end)
            return true;
    }
    return false;
}

bool jr_care_note_protection(Addr start, SizeT size, UWord protection)
{
    const NSegment *segment = VG_(am_find_nsegment)(start);
    if (!(protection & VKI_PROT_EXEC) || size == 0 || !segment)
        return false;
    if (segment->kind != SkFileC || jr_core_is_shared(start))
        return jr_core_is_generated(start);
    if (care_is_being_loaded(segment))
        return false;
    Addr end = start + VG_PGROUNDUP(size);
    if (!care_altered)
        care_altered = VG_(newRangeMap)(VG_(malloc), "jitreg.altered", VG_(free), 0);
    VG_(bindRangeMap)(care_altered, start, end - 1, 1);
    /* They were made with no check, and Valgrind keeps them while the code stays executable. */
    if (care_taken && (protection & VKI_PROT_WRITE))
        jr_core_discard(start, end);
    return true;
}

Bool VG_(jit_has_precise_faults)(Addr ip)
{
    return (care_taken & JR_CARE_REGISTERS) && jr_care_is_due(ip);
}

/* How a store could reach the code at `a`, even if it is writable only later. */
static UInt care_of_stores(Addr a)
{
    const NSegment *segment = VG_(am_find_nsegment)(a);
    if (segment->kind != SkAnonC || jr_core_is_shared(a))
        return VEX_CARE_STORES | VEX_CARE_ALIASES;
    return VEX_CARE_STORES;
}

UInt VG_(jit_guard_block)(const VexGuestExtents *extents, VexRegisterUpdates *updates)
{
    UInt care = 0;
    for (UInt i = 0; care_taken && i < extents->n_used; i++) {
        if (!jr_care_is_due(extents->base[i]))
            continue;
        if (care_taken & JR_CARE_CHECK_CODE)
            care |= 1U << i | care_of_stores(extents->base[i]);
        if (care_taken & JR_CARE_REGISTERS)
            care |= VEX_CARE_FAULTS;
    }
    if ((care & VEX_CARE_FAULTS) && *updates < VexRegUpdAllregsAtMemAccess)
        *updates = VexRegUpdAllregsAtMemAccess;
    return care;
}
