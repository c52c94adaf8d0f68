/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows mmap and its kin, and what the kernel writes. */
#include "jitreg/tool/emitters/mappings.h"

#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_rangemap.h"
#include "pub_tool_tooliface.h"

#include "jitreg/cache/digest.h"
#include "jitreg/core/pub_tool_jit.h"

enum {
    MOST_PAGES = 1 << 19, /* 2 GiB of the guest's, and 8 GiB of cells */
    ADVICE_DONTNEED = 4,
};

/* Valgrind's segments do not tell these apart. System V's memory has its id added. */
enum {
    PRIVATE,
    SHARED,
    SYSTEM_V
};

static JrCells *cells;
static RangeMap *sharing;

static UWord sharing_at(Addr address)
{
    UWord low = 0;
    UWord high = 0;
    UWord kind = PRIVATE;
    VG_(lookupRangeMap)(&low, &high, &kind, sharing, address);
    return kind;
}

static Bool is_loaded_object(const NSegment *segment)
{
    const HChar *path = VG_(am_get_filename)(segment);
    for (const DebugInfo *object = NULL; path && (object = VG_(next_DebugInfo)(object));) {
        if (VG_STREQ(path, VG_(DebugInfo_get_filename)(object)))
            return True;
    }
    return False;
}

static JrBacking find_backing(uint64_t page)
{
    const NSegment *segment = VG_(am_find_nsegment)(page);
    if (!segment)
        return (JrBacking){JR_WRITER_NONE, 0};
    UWord kind = sharing_at(page);
    Bool is_file = segment->kind == SkFileC;
    if (kind == PRIVATE)
        return (JrBacking){
            is_file && !is_loaded_object(segment) ? JR_WRITER_FOREIGN : JR_WRITER_NONE, 0};
    /* Each mapping of a device, such as /dev/zero, may be other memory. */
    if (kind == SHARED && !(is_file && VKI_S_ISREG(segment->mode)))
        return (JrBacking){JR_WRITER_FOREIGN, 0};
    const ULong place[] = {kind, segment->dev, segment->ino,
                           (is_file ? (ULong)segment->offset : 0) + (page - segment->start)};
    return (JrBacking){JR_WRITER_FOREIGN, jr_digest(0, place, sizeof place) | 1};
}

static void renew(Addr start, SizeT size, UWord kind)
{
    if (!size)
        return;
    VG_(bindRangeMap)(sharing, start, start + VG_PGROUNDUP(size) - 1, kind);
    jr_cells_forget(cells, start, VG_PGROUNDUP(size));
}

static void remap(Addr from, SizeT old_size, Addr to, SizeT size)
{
    UWord kind = sharing_at(from);
    SizeT kept = VG_MIN(old_size, size);
    if (from == to) {
        renew(from + kept, old_size - kept, PRIVATE);
        renew(to + kept, size - kept, kind);
        return;
    }
    renew(to, size, kind);
    jr_cells_remap(cells, from, to, kept);
    renew(from, old_size, PRIVATE);
}

static void attach(Addr start, UInt id)
{
    const NSegment *segment = VG_(am_find_nsegment)(start);
    if (segment)
        renew(start, segment->end + 1 - start, SYSTEM_V + (UWord)id);
}

void mappings_after_syscall(UInt number, const UWord *args, SysRes result)
{
    if (!cells || sr_isError(result))
        return;
    if (number == __NR_mmap)
        renew(sr_Res(result), args[1], args[3] & VKI_MAP_SHARED ? SHARED : PRIVATE);
    else if (number == __NR_munmap)
        renew(args[0], args[1], PRIVATE);
    else if (number == __NR_mremap)
        remap(args[0], VG_PGROUNDUP(args[1]), sr_Res(result), VG_PGROUNDUP(args[2]));
    else if (number == __NR_shmat)
        attach(sr_Res(result), (UInt)args[0]);
    else if (number == __NR_madvise && args[2] == ADVICE_DONTNEED)
        jr_cells_forget(cells, args[0], VG_PGROUNDUP(args[1]));
}

static void on_kernel_write(CorePart part, ThreadId tid, Addr start, SizeT size)
{
    (void)part, (void)tid;
    /* Valgrind goes by the sizes that the guest gave, which the kernel may never have used. */
    if (VG_(am_is_valid_for_client)(start, size, VKI_PROT_NONE))
        jr_cells_disown(cells, start, size);
}

void mappings_start(JrCells *given)
{
    cells = given;
    cells->allocator = &jr_core_allocator;
    cells->backing = find_backing;
    cells->most_pages = MOST_PAGES;
    sharing = VG_(newRangeMap)(VG_(malloc), "jitreg.sharing", VG_(free), PRIVATE);
    VG_(track_post_mem_write)(on_kernel_write);
}
