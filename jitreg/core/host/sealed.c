/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which code is sealed, and the ways in which it stops being so. */
#include "jitreg/core/host/sealed.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_libcbase.h"
#include "pub_core_libcfile.h"
#include "pub_core_mallocfree.h"
#include "pub_core_options.h"
#include "pub_core_rangemap.h"
#include "pub_core_transtab.h"

#include "jitreg/base/glob.h"
#include "jitreg/core/host/mappings.h"
#include "jitreg/core/pub_core_jit.h"

/* Linux's, which Valgrind's headers lack. */
enum {
    ADVICE_DONT_NEED = 4,
    ADVICE_DONT_FORK = 10,
    ADVICE_WIPE_ON_FORK = 18,
    ADVICE_DONT_NEED_LOCKED = 24
};

static RangeMap *sealed_exemptions; /* 1 where code is never sealed; NULL until there is some */
static bool sealed_nowhere;

static bool sealed_is_exempt(Addr a, Addr *last)
{
    UWord first = 0;
    UWord is_exempt = 0;
    *last = ~(Addr)0;
    if (sealed_exemptions)
        VG_(lookupRangeMap)(&first, last, &is_exempt, sealed_exemptions, a);
    return is_exempt != 0;
}

static bool sealed_can_be(const NSegment *segment)
{
    return segment && segment->kind == SkAnonC && segment->hasX && !segment->hasW;
}

Bool VG_(jit_is_sealed)(Addr start, SizeT size)
{
    const NSegment *segment = VG_(am_find_nsegment)(start);
    if (!sealed_can_be(segment) || !segment->hasR || sealed_nowhere ||
        VG_(clo_smc_check) == Vg_SmcAll)
        return False;
    Addr last = size ? start + size - 1 : start;
    Addr same_until = 0;
    return last <= segment->end && !sealed_is_exempt(start, &same_until) && last <= same_until &&
           !jr_core_is_shared(start) && !jr_core_is_shared(last);
}

/* The last byte of the pages of a range that is not empty. */
static Addr sealed_last(Addr start, SizeT size)
{
    return (size - 1 > ~start ? ~(Addr)0 : start + size - 1) | (VKI_PAGE_SIZE - 1);
}

static void sealed_bind(Addr start, SizeT size, bool is_exempt)
{
    if (is_exempt && !sealed_exemptions)
        sealed_exemptions = VG_(newRangeMap)(VG_(malloc), "jitreg.unsealed", VG_(free), 0);
    if (sealed_exemptions && size > 0)
        VG_(bindRangeMap)(sealed_exemptions, start, sealed_last(start, size), is_exempt);
}

/* Discards what may have been translated as sealed. With `exempts`, none of it will be again. */
static void sealed_discard(Addr start, SizeT size, bool exempts)
{
    Addr last = sealed_last(start, size);
    for (Addr a = start, to = 0; size > 0 && to < last; a = to + 1) {
        const NSegment *segment = VG_(am_find_nsegment)(a);
        bool is_exempt = sealed_is_exempt(a, &to);
        to = VG_MIN(VG_MIN(to, last), segment ? segment->end : last);
        /* Nothing tells where a hole ends, so all the rest goes. */
        if (segment && (is_exempt || !segment->hasT || !sealed_can_be(segment)))
            continue;
        VG_(discard_translations)(a, (ULong)(to - a) + 1, "sealed_discard");
        if (exempts && segment)
            sealed_bind(a, to - a + 1, true);
    }
}

void VG_(jit_before_mprotect)(Addr start, SizeT size, UInt protection)
{
    /* Who does this once will do it again, and each time would cost all the translations. */
    if ((protection & VKI_PROT_WRITE) && (protection & VKI_PROT_EXEC))
        sealed_discard(start, size, true);
}

void jr_sealed_mapped(Addr start, SizeT size)
{
    Addr same_until = 0;
    if (size > 0 && (sealed_is_exempt(start, &same_until) || same_until < sealed_last(start, size)))
        sealed_bind(start, size, false);
}

void jr_sealed_moved(Addr start, SizeT size, Addr from)
{
    Addr same_until = 0;
    if (sealed_is_exempt(from, &same_until))
        sealed_bind(start, size, true);
}

void jr_sealed_exempt(Addr start, SizeT size)
{
    sealed_discard(start, size, false);
    sealed_bind(start, size, true);
}

void jr_sealed_advised(Addr start, SizeT size, UWord advice)
{
    if (advice == ADVICE_DONT_NEED || advice == ADVICE_DONT_NEED_LOCKED)
        sealed_discard(start, size, false);
    else if (advice == ADVICE_WIPE_ON_FORK || advice == ADVICE_DONT_FORK)
        jr_sealed_exempt(start, size);
}

/* A write to /proc/self/mem heeds no protection. */
void jr_sealed_opened(Int fd)
{
    const HChar *path = NULL;
    if (sealed_nowhere || !VG_(resolve_filename)(fd, &path) || !jr_glob_match("/proc/*/mem", path))
        return;
    sealed_nowhere = true;
    VG_(discard_translations)(VKI_PAGE_SIZE, ~(Addr)0 - VKI_PAGE_SIZE, "jr_sealed_opened");
}
