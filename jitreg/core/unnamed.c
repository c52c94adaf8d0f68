/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Generated code that ran with no name: which names came for it later, and which never did. */
#include "jitreg/core/unnamed.h"

#include "jitreg/core/glue.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_debuginfo.h"
#include "pub_core_libcprint.h"
#include "pub_core_machine.h"
#include "pub_core_mallocfree.h"
#include "pub_core_rangemap.h"

#include "jitreg/core/channels/gdb_hook.h"
#include "jitreg/core/makers.h"

/* One piece of code at `ip` that was printed with no name of its own. The frames so printed for an
 * address are numbered from 1, whatever code was there. */
typedef struct {
    DiEpoch epoch;
    Addr ip;
    ULong frames;
    ULong first, last;
    bool in_buffer; /* it had the name of its whole code buffer */
} BareFrame;

static JrTable unnamed_blocks;     /* their first bytes, while a late name may still come */
static JrTable unnamed_gone;       /* the same, of the code that was last unmapped at each place */
static RangeMap *unnamed_unmapped; /* 1 where code was ever unmapped; NULL until some is */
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

/* Takes the blocks in the range out of one table, and puts them into `to` unless that is NULL.
 * Gives how many there were. */
static ULong unnamed_take(JrTable *from, Addr start, Addr end, JrTable *to)
{
    ULong count = 0;
    if (from->count == 0)
        return 0;
    JrPlace place = jr_table_seek(from, start, 0);
    for (const JrSlot *slot; (slot = jr_table_at(from, place)) && slot->start < end; count++) {
        if (to && jr_table_reserve(to, &jr_core_allocator))
            jr_table_insert(to, jr_table_seek(to, slot->start, 0), *slot);
        place = jr_table_remove(from, &jr_core_allocator, place);
    }
    return count;
}

void jr_core_settle_unnamed(Addr start, Addr end, bool named)
{
    ULong count = unnamed_take(&unnamed_blocks, start, end, NULL);
    unnamed_counts.unnamed -= named ? count : 0;
}

void jr_unnamed_note_gone(Addr start, Addr end)
{
    if (!unnamed_unmapped)
        unnamed_unmapped = VG_(newRangeMap)(VG_(malloc), "jitreg.unmapped", VG_(free), 0);
    VG_(bindRangeMap)(unnamed_unmapped, start, end - 1, 1);
    unnamed_take(&unnamed_gone, start, end, NULL);
    unnamed_take(&unnamed_blocks, start, end, &unnamed_gone);
}

bool jr_unnamed_is_gone(Addr a)
{
    UWord first = 0;
    UWord last = 0;
    UWord had_code = 0;
    if (unnamed_unmapped)
        VG_(lookupRangeMap)(&first, &last, &had_code, unnamed_unmapped, a);
    if (!had_code)
        return false;
    const NSegment *segment = VG_(am_find_nsegment)(a);
    bool is_guests = segment && (segment->kind & (SkAnonC | SkFileC | SkShmC));
    return !is_guests || !(segment->hasR || segment->hasW || segment->hasX);
}

void jr_unnamed_name_gone(Addr start, Addr end)
{
    unnamed_counts.unnamed -= unnamed_take(&unnamed_gone, start, end, NULL);
}

void jr_core_forget_unnamed(void)
{
    jr_table_free(&unnamed_blocks, &jr_core_allocator);
    jr_table_free(&unnamed_gone, &jr_core_allocator);
    unnamed_counts = (JrBlockCounts){0};
}

JrBlockCounts jr_core_block_counts(void)
{
    return unnamed_counts;
}

static const JitEntry *unnamed_entry(DiEpoch ep, Addr a)
{
    uint64_t offset = 0;
    return jr_registry_resolve(jr_core_registry(), ep.n, a, &offset);
}

static bool unnamed_has_own_name(DiEpoch ep, Addr a)
{
    const JitEntry *entry = unnamed_entry(ep, a);
    return entry && !jr_history_is_buffer(entry);
}

Bool VG_(jit_is_in_buffer)(Addr a)
{
    const JrSlot *piece = jr_registry_piece(jr_core_registry(), a);
    return piece && jr_history_is_buffer(piece->item);
}

UWord VG_(jit_await_name)(Addr a)
{
    DiEpoch today = VG_(current_DiEpoch)();
    if (!jr_core_enabled() || unnamed_has_own_name(today, a) || VG_(find_DebugInfo)(today, a))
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
    if (!watch || unnamed_has_own_name(ep, ip))
        return;
    ULong number = jr_map_get(&unnamed_frames.printed, ip) + 1;
    jr_map_put(&unnamed_frames.printed, &jr_core_allocator, ip, number);
    SizeT place = jr_map_get(&unnamed_frames.by_watch, (Addr)watch);
    if (!place) {
        if (!JR_RESERVE(&jr_core_allocator, unnamed_frames.items, unnamed_frames.capacity,
                        unnamed_frames.count + 1))
            return;
        place = ++unnamed_frames.count;
        unnamed_frames.items[place - 1] =
            (BareFrame){ep, ip, .first = number, .in_buffer = unnamed_entry(ep, ip) != NULL};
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
    VG_(umsg)("      Other code was there too. Of the %'llu frames that show it %s, this is ", all,
              frame->in_buffer ? "under its buffer's name" : "as ???");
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
        if (!unnamed_has_own_name(frame.epoch, frame.ip))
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
