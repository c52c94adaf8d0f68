/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Ends each shortcut when code on which it relies is discarded. */
#include "jitreg/tool/instrument/shortcuts.h"

#include "pub_tool_tooliface.h"

#include "jitreg/tool/core_access.h"
#include "jitreg/tool/record/recorder.h"

static void on_discard(Addr address, VexGuestExtents extents)
{
    (void)address, (void)extents;
    recorder_void_resumes();
}

static void add_extent(VexGuestExtents *extents, Addr start, UShort size)
{
    extents->base[extents->n_used] = start;
    extents->len[extents->n_used++] = size;
}

Bool shortcuts_skip_stub(const VexGuestExtents *extents, Addr stub, Addr target)
{
    if (extents->n_used != 1)
        return False;
    /* These are the core's own, by which it files the translation once it is made. */
    VexGuestExtents *filed = (VexGuestExtents *)(Addr)extents;
    add_extent(filed, stub, ARCH_STUB_SIZE + sizeof(Int));
    add_extent(filed, target, 1);
    return True;
}

void shortcuts_start(void)
{
    VG_(needs_superblock_discards)(on_discard);
}
