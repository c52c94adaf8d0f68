/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Generated code that ran with no name: which names came for it later, and which never did. */
#include "jitreg/core/names/unnamed.h"

#include "pub_core_vki.h"

#include "pub_core_libcproc.h"
#include "pub_core_machine.h"

#include "jitreg/core/host/heap.h"
#include "jitreg/core/host/makers.h"
#include "jitreg/core/host/mappings.h"
#include "jitreg/core/names/channel.h"
#include "jitreg/core/names/events.h"
#include "jitreg/core/names/names.h"
#include "jitreg/core/pub_core_jit.h"

static JrTable unnamed_blocks; /* their first bytes, while a late name may still come */
static JrTable unnamed_gone;   /* the same, of the code that was last unmapped at each place */
static JrBlockCounts unnamed_counts;

/* A C compiler puts trampolines there, in programs that have no JIT. */
static bool unnamed_is_on_stack(ThreadId tid, Addr a)
{
    Addr top = VG_(thread_get_stack_max)(tid);
    return VG_(get_SP)(tid) <= a && a <= top &&
           top - VG_(get_SP)(tid) <= VG_(thread_get_stack_size)(tid);
}

void VG_(jit_before_translation)(ThreadId tid, Addr a)
{
    if (!jr_channels_are_on() || !jr_core_is_generated(a) || unnamed_is_on_stack(tid, a))
        return;
    VG_(jit_poll)();
    if (!jr_registry_piece(jr_names_registry(), a))
        jr_channels_search();
    if (jr_registry_piece(jr_names_registry(), a)) {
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

static void unnamed_listen(const JrNameEvent *event)
{
    Addr start = event->start;
    Addr end = event->end;
    if (event->kind == JR_ON_CHANGED) {
        ULong count = unnamed_take(&unnamed_blocks, start, end, NULL);
        unnamed_counts.unnamed -= event->change->late ? count : 0;
    } else if (event->kind == JR_ON_ADDED && event->is_gone) {
        unnamed_counts.unnamed -= unnamed_take(&unnamed_gone, start, end, NULL);
    } else if (event->kind == JR_ON_CODE_GONE) {
        unnamed_take(&unnamed_gone, start, end, NULL);
        unnamed_take(&unnamed_blocks, start, end, &unnamed_gone);
    } else if (event->kind == JR_ON_UNMAPPED) {
        unnamed_take(&unnamed_blocks, start, end, NULL);
    }
}

static void unnamed_in_child(ThreadId tid)
{
    (void)tid;
    jr_table_free(&unnamed_blocks, &jr_core_allocator);
    jr_table_free(&unnamed_gone, &jr_core_allocator);
    unnamed_counts = (JrBlockCounts){0};
}

void jr_unnamed_start(void)
{
    jr_events_listen(unnamed_listen);
    VG_(atfork)(NULL, NULL, unnamed_in_child);
}

JrBlockCounts jr_unnamed_counts(void)
{
    return unnamed_counts;
}
