/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps returns out of translations that are gone. */
#include "jitreg/tool/shortcuts.h"

#include "pub_tool_tooliface.h"

#include "jitreg/tool/recorder.h"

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

void shortcuts_start(void)
{
    VG_(needs_superblock_discards)(on_discard);
}
