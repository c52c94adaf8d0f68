/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Telling the translator which blocks need care. */
#include "jitreg/core/host/care.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"

#include "jitreg/core/host/mappings.h"
#include "jitreg/core/pub_core_jit.h"

static UInt care_taken;

void VG_(jit_default_to_careful)(void)
{
    care_taken = JR_CARE_REGISTERS;
#if defined(VGA_amd64) || defined(VGA_x86) || defined(VGA_s390x)
    /* Elsewhere a program must announce new code to the processor, and Valgrind hears that. */
    care_taken |= JR_CARE_CHECK_CODE;
#endif
}

void jr_care_leave_out(UInt parts)
{
    care_taken &= ~parts;
}

Bool VG_(jit_has_precise_faults)(Addr ip)
{
    return (care_taken & JR_CARE_REGISTERS) && jr_core_is_generated(ip);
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
        if (!jr_core_is_generated(extents->base[i]))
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
