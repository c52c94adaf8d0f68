/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Ends each shortcut when code on which it relies is discarded. */
#include "jitreg/tool/instrument/shortcuts.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_options.h"
#include "pub_tool_tooliface.h"

#include "jitreg/tool/record/recorder.h"

/* From m_gdbserver/server.h, which clashes with the other headers. */
Bool remote_connected(void);

static uint64_t discards;

void shortcuts_check(JrStack *stack)
{
    if (stack->stamp == discards)
        return;
    stack->stamp = discards;
    for (JrFrame *frame = stack->top; frame > stack->frames && frame->resume != RESUME_VOID;
         frame--)
        frame->resume = RESUME_VOID;
}

static void on_discard(Addr address, VexGuestExtents extents)
{
    (void)address, (void)extents;
    discards++;
    if (recorder.stack)
        shortcuts_check(recorder.stack);
}

/* Whether Valgrind would notice a change to this code without being told of it. */
static Bool is_checked(Addr address)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);
    return VG_(clo_smc_check) == Vg_SmcAll || !segment || segment->kind != SkFileC ||
           jr_core_is_generated(address);
}

static void add_extent(VexGuestExtents *extents, Addr start, UShort size)
{
    extents->base[extents->n_used] = start;
    extents->len[extents->n_used++] = size;
}

Bool shortcuts_skip_stub(const VexGuestExtents *extents, Addr stub, Addr target)
{
    /* A debugger may break or step in the stub. */
    if (extents->n_used != 1 || is_checked(stub) || remote_connected())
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
