/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How much of the guest's memory is resident. */
#include "jitreg/tool/modes/sample_resident.h"

#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "pub_tool_aspacehl.h"
#include "pub_tool_aspacemgr.h"
#include "pub_tool_mallocfree.h"

#include "jitreg/tool/core_access.h"

static ULong resident_pages(Addr start, Addr end)
{
    static UChar flags[1 << 14];
    ULong pages = 0;
    for (SizeT size; start < end; start += size) {
        size = VG_MIN(end - start, sizeof flags * VKI_PAGE_SIZE);
        if (sr_isError(CORE_SYSCALL(__NR_mincore, start, size, (UWord)flags)))
            break;
        for (SizeT i = 0; i < size / VKI_PAGE_SIZE; i++)
            pages += flags[i] & 1;
    }
    return pages;
}

ULong resident_kib(void)
{
    Int count = 0;
    Addr *starts = VG_(get_segment_starts)(SkAnonC, &count);
    ULong pages = 0;
    for (Int i = 0; i < count; i++) {
        const NSegment *segment = VG_(am_find_nsegment)(starts[i]);
        /* Runtimes reserve gigabytes that they cannot touch. */
        if (segment && (segment->hasR || segment->hasW || segment->hasX))
            pages += resident_pages(segment->start, segment->end + 1);
    }
    VG_(free)(starts);
    return pages * (VKI_PAGE_SIZE / 1024);
}
