/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/core/unwind/onset.h"

#include "pub_core_basics.h"
#include "pub_core_vki.h"

#include "pub_core_threadstate.h"

#include "jitreg/core/host/care.h"
#include "jitreg/core/host/platform.h"
#include "jitreg/core/host/translations.h"
#include "jitreg/core/names/events.h"
#include "jitreg/core/pub_core_jit.h"
#include "jitreg/core/unwind/code_kinds.h"
#include "jitreg/core/unwind/walk.h"

Bool VG_(jit_walks_calls);

static JrOnset onset_chosen;

void jr_onset_choose(JrOnset onset)
{
    onset_chosen = onset;
}

static void onset_track(void)
{
    if (VG_(jit_tracks_calls))
        return;
    VG_(jit_tracks_calls) = True;
    jr_code_forget_kinds();
    jr_core_discard(VKI_PAGE_SIZE, ~(Addr)0);
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++) {
        if (VG_(is_valid_tid)(tid) && !VG_(is_exiting)(tid))
            jr_walk_note_open_calls(tid);
    }
}

static void onset_listen(const JrNameEvent *event)
{
    if (event->kind == JR_ON_EXECUTABLE)
        onset_track();
}

void VG_(jit_notice_code)(Addr a)
{
    if (!jr_care_is_due(a))
        return;
    /* Stacks, and the heaps of tools that replace malloc, are executable with no system call. */
    onset_track();
    VG_(jit_awaits_code) = False;
    VG_(jit_walks_calls) = True;
}

void jr_onset_start(bool needs_stacks)
{
    if (!JR_CAN_UNWIND)
        return;
    VG_(jit_tracks_calls) = VG_(jit_walks_calls) = onset_chosen == JR_ONSET_AT_ONCE;
    VG_(jit_awaits_code) = onset_chosen == JR_ONSET_WHEN_NEEDED && needs_stacks;
    if (VG_(jit_awaits_code))
        jr_events_listen(onset_listen);
}
