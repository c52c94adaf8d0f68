/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Generated code that ran with no name: which names came for it later, and which never did. */
#include "jitreg/core/glue.h"

#include "pub_core_debuginfo.h"
#include "pub_core_libcprint.h"
#include "pub_core_machine.h"

#include "jitreg/core/gdb_hook.h"
#include "jitreg/core/makers.h"

/* One piece of code at `ip` that was printed with no name. The frames so printed for an address are
 * numbered from 1, whatever code was there. */
typedef struct {
    DiEpoch epoch;
    Addr ip;
    ULong frames;
    ULong first, last;
} BareFrame;

static JrTable unnamed_blocks; /* their first bytes, while a late name may still come */
static JrBlockCounts unnamed_counts;

static struct {
    BareFrame *items;
    size_t count;
    size_t capacity;
    JrMap by_watch; /* an index into `items`, plus 1 */
    JrMap printed;  /* how often, by address */
} unnamed_frames;

/* A C compiler puts trampolines there, in programs that have no JIT. */
static bool unnamed_is_on_stack(ThreadId tid, Addr a)
{
    Addr top = VG_(thread_get_stack_max)(tid);
    return VG_(get_SP)(tid) <= a && a <= top &&
           top - VG_(get_SP)(tid) <= VG_(thread_get_stack_size)(tid);
}

void VG_(jit_before_translation)(ThreadId tid, Addr a)
{
    if (!jr_core_enabled() || !jr_core_is_generated(a) || unnamed_is_on_stack(tid, a))
        return;
    VG_(jit_poll)();
    if (!jr_registry_piece(jr_core_registry(), a))
        jr_hooks_search_debug_files();
    if (jr_registry_piece(jr_core_registry(), a)) {
        unnamed_counts.all++;
        return;
    }
    if (!jr_makers_could_name(a))
        return;
    JrPlace place = jr_table_seek(&unnamed_blocks, a, 0);
    const JrSlot *found = jr_table_at(&unnamed_blocks, place);
    if ((found && found->start == a) || !jr_table_reserve(&unnamed_blocks, &jr_core_allocator))
        return;
    jr_table_insert(&unnamed_blocks, place, (JrSlot){a, a + 1, NULL});
    unnamed_counts.all++;
    unnamed_counts.unnamed++;
    jr_makers_count_unnamed(a);
}

void jr_core_settle_unnamed(Addr start, Addr end, bool named)
{
    if (unnamed_blocks.count == 0)
        return;
    JrPlace place = jr_table_seek(&unnamed_blocks, start, 0);
    for (const JrSlot *slot; (slot = jr_table_at(&unnamed_blocks, place)) && slot->start < end;) {
        place = jr_table_remove(&unnamed_blocks, &jr_core_allocator, place);
        unnamed_counts.unnamed -= named;
    }
}

void jr_core_forget_unnamed(void)
{
    jr_table_free(&unnamed_blocks, &jr_core_allocator);
    unnamed_counts = (JrBlockCounts){0};
}

JrBlockCounts jr_core_block_counts(void)
{
    return unnamed_counts;
}

UWord VG_(jit_await_name)(Addr a)
{
    DiEpoch today = VG_(current_DiEpoch)();
    if (!jr_core_enabled() || jr_registry_piece(jr_core_registry(), a) ||
        VG_(find_DebugInfo)(today, a))
        return 0;
    VG_(jit_keep_names)(&a, 1);
    return (UWord)jr_history_find(&jr_core_registry()->history, today.n, a);
}

void VG_(jit_notify_printed_frame)(DiEpoch ep, Addr ip)
{
    /* A backtrace that the guest asks for is printed without being kept. */
    if (ep.n == VG_(current_DiEpoch)().n)
        VG_(jit_await_name)(ip);
    const JrWatch *watch = jr_history_find(&jr_core_registry()->history, ep.n, ip);
    if (!watch || VG_(jit_raw_name)(ep, ip, NULL))
        return;
    ULong number = jr_map_get(&unnamed_frames.printed, ip) + 1;
    jr_map_put(&unnamed_frames.printed, &jr_core_allocator, ip, number);
    SizeT place = jr_map_get(&unnamed_frames.by_watch, (Addr)watch);
    if (!place) {
        if (watch->closed || !JR_RESERVE(&jr_core_allocator, unnamed_frames.items,
                                         unnamed_frames.capacity, unnamed_frames.count + 1))
            return;
        place = ++unnamed_frames.count;
        unnamed_frames.items[place - 1] = (BareFrame){ep, ip, .first = number};
        jr_map_put(&unnamed_frames.by_watch, &jr_core_allocator, (Addr)watch, place);
    }
    unnamed_frames.items[place - 1].frames++;
    unnamed_frames.items[place - 1].last = number;
}

static void unnamed_print_which(const BareFrame *frame)
{
    ULong all = jr_map_get(&unnamed_frames.printed, frame->ip);
    if (frame->frames == all)
        return;
    VG_(umsg)("      Other code was there too. Of the %'llu frames that show it as ???, this is ",
              all);
    if (frame->frames == 1)
        VG_(umsg)("no. %'llu.\n", frame->first);
    else
        VG_(umsg)("%snos. %'llu to %'llu.\n",
                  frame->frames <= frame->last - frame->first ? "some of " : "", frame->first,
                  frame->last);
}

void jr_core_print_late_names(void)
{
    bool any = false;
    for (SizeT i = 0; i < unnamed_frames.count; i++) {
        BareFrame frame = unnamed_frames.items[i];
        if (!VG_(jit_raw_name)(frame.epoch, frame.ip, NULL))
            continue;
        if (!any)
            VG_(umsg)("These addresses in the stacks above were named afterwards:\n");
        any = true;
        VG_(umsg)("   %s\n", VG_(describe_IP)(frame.epoch, frame.ip, NULL));
        unnamed_print_which(&frame);
    }
    if (any)
        VG_(umsg)("\n");
}
