/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeping the bare frames of printed stacks, to look them up again at exit. */
#include "jitreg/core/names/late_frames.h"

#include "pub_core_basics.h"
#include "pub_core_debuginfo.h"
#include "pub_core_libcprint.h"

#include "jitreg/core/host/heap.h"
#include "jitreg/core/names/lookup.h"
#include "jitreg/core/names/names.h"
#include "jitreg/core/pub_core_jit.h"

/* One piece of code at `ip` that was printed with no name of its own. The frames so printed for an
 * address are numbered from 1, whatever code was there. */
typedef struct {
    DiEpoch epoch;
    Addr ip;
    ULong frames;
    ULong first, last;
    bool in_buffer; /* it had the name of its whole code buffer */
} BareFrame;

static struct {
    BareFrame *items;
    size_t count;
    size_t capacity;
    JrMap by_watch; /* an index into `items`, plus 1 */
    JrMap printed;  /* how often, by address */
} late_frames;

void VG_(jit_notify_printed_frame)(DiEpoch ep, Addr ip)
{
    /* A backtrace that the guest asks for is printed without being kept. */
    if (ep.n == VG_(current_DiEpoch)().n)
        VG_(jit_await_name)(ip);
    const JrWatch *watch = jr_history_find(&jr_names_registry()->history, ep.n, ip);
    if (!watch || jr_lookup_has_own_name(ep, ip))
        return;
    ULong number = jr_map_get(&late_frames.printed, ip) + 1;
    jr_map_put(&late_frames.printed, &jr_core_allocator, ip, number);
    SizeT place = jr_map_get(&late_frames.by_watch, (Addr)watch);
    if (!place) {
        if (!JR_RESERVE(&jr_core_allocator, late_frames.items, late_frames.capacity,
                        late_frames.count + 1))
            return;
        place = ++late_frames.count;
        late_frames.items[place - 1] =
            (BareFrame){ep, ip, .first = number, .in_buffer = jr_lookup_entry(ep, ip) != NULL};
        jr_map_put(&late_frames.by_watch, &jr_core_allocator, (Addr)watch, place);
    }
    late_frames.items[place - 1].frames++;
    late_frames.items[place - 1].last = number;
}

static void late_print_which(const BareFrame *frame)
{
    ULong all = jr_map_get(&late_frames.printed, frame->ip);
    if (frame->frames == all)
        return;
    VG_(umsg)("      Other code was there too. Of the %'llu frames that show it %s, this is ", all,
              frame->in_buffer ? "under its buffer's name" : "as ???");
    if (frame->frames == 1)
        VG_(umsg)("no. %'llu.\n", frame->first);
    else
        VG_(umsg)("%snos. %'llu to %'llu.\n",
                  frame->frames <= frame->last - frame->first ? "some of " : "", frame->first,
                  frame->last);
}

void jr_late_frames_print(void)
{
    bool any = false;
    for (SizeT i = 0; i < late_frames.count; i++) {
        BareFrame frame = late_frames.items[i];
        if (!jr_lookup_has_own_name(frame.epoch, frame.ip))
            continue;
        if (!any)
            VG_(umsg)("These addresses in the stacks above were named afterwards:\n");
        any = true;
        VG_(umsg)("   %s\n", VG_(describe_IP)(frame.epoch, frame.ip, NULL));
        late_print_which(&frame);
    }
    if (any)
        VG_(umsg)("\n");
}
