/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The counters, and each thread's values. */
#include "jitreg/tool/code/counters.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_machine.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/map.h"
#include "jitreg/cache/digest.h"
#include "jitreg/tool/code/instructions.h"
#include "jitreg/tool/code/room.h"
#include "jitreg/tool/core_access.h"

enum {
    VALUES_LEAST = 1 << 15,
    ENDED_THREADS_MAX = 256,
};

typedef struct {
    Addr start;
    UInt first; /* of its terms */
    UShort count;
    UShort settled;
} Counter;

/* They are mapped, so that pages of counters that a thread never reaches cost nothing. */
typedef struct {
    ULong *items;
    SizeT capacity;
} Values;

typedef struct {
    UInt thread;
    Tally *tallies;
    SizeT count;
} EndedThread;

ULong *counters_now;

static Counter *counters;
static size_t capacity;
static UInt last;
static JrMap by_terms;
static Term *pool;
static size_t pool_size;
static size_t pool_capacity;

static JrMap living; /* by thread, to its Values */
static Values unread;
static Values *chosen = &unread;
static EndedThread ended[ENDED_THREADS_MAX];
static UInt ended_count;
static Values other_threads;

static void release(Values *values)
{
    if (values->items)
        core_unmap(values->items, values->capacity * sizeof(ULong));
    *values = (Values){0};
}

static void grow(Values *values)
{
    if (last < values->capacity)
        return;
    Values grown = {NULL, VALUES_LEAST};
    while (last >= grown.capacity)
        grown.capacity *= 2;
    grown.items = core_map_zeros(grown.capacity * sizeof(ULong));
    for (SizeT i = 0; i < values->capacity; i++) {
        if (values->items[i])
            grown.items[i] = values->items[i];
    }
    release(values);
    *values = grown;
}

void counters_publish(void)
{
    ThreadId tid = VG_(get_running_tid)();
    if (tid != VG_INVALID_THREADID)
        VG_(set_shadow_regs_area)(tid, 2, 0, sizeof counters_now, (const UChar *)&counters_now);
}

static void choose(Values *values)
{
    grow(values);
    chosen = values;
    counters_now = values->items;
    counters_publish();
}

UInt counters_find(const Term *terms, UInt count, UInt settled, Addr start)
{
    uint64_t key = jr_digest(jr_digest_word(start, settled), terms, count * sizeof *terms);
    UInt id = (UInt)jr_map_get(&by_terms, key);
    if (id && counters[id].count == count &&
        jr_equal(pool + counters[id].first, terms, count * sizeof *terms))
        return id;
    ROOM_FOR(counters, capacity, last + (size_t)1);
    ROOM_FOR(pool, pool_capacity, pool_size + count);
    counters[++last] = (Counter){start, (UInt)pool_size, (UShort)count, (UShort)settled};
    jr_copy(pool + pool_size, terms, count * sizeof *terms);
    pool_size += count;
    jr_map_put(&by_terms, &jr_core_allocator, key, last);
    choose(chosen);
    return last;
}

const Term *counters_terms(UInt counter, UInt *count)
{
    *count = counters[counter].count;
    return pool + counters[counter].first;
}

void counters_fault(Addr address)
{
    UInt id = (UInt)counters_now[0];
    counters_now[0] = 0;
    if (!id || !counters_now[id])
        return;
    const Counter whole = counters[id];
    const Term *terms = pool + whole.first;
    UInt done = 0;
    for (UInt i = whole.settled; i < whole.count && !done; i++) {
        if (terms[i].kind == TERM_RAN && !terms[i].takes_back &&
            instructions[terms[i].id].address == address)
            done = i + 1;
    }
    if (!done && address != whole.start)
        return;
    done = done ? done : whole.settled;
    /* The pool may move. */
    Term *copy = VG_(malloc)("jitreg.terms", (done + 1) * sizeof *copy);
    jr_copy(copy, terms, done * sizeof *copy);
    UInt part = counters_find(copy, done, done, address);
    VG_(free)(copy);
    counters_now[id]--;
    counters_now[part]++;
}

void counters_choose(UInt thread)
{
    if (thread && !jr_map_get(&living, thread))
        jr_map_put(&living, &jr_core_allocator, thread,
                   (UWord)VG_(calloc)("jitreg.values", 1, sizeof(Values)));
    choose(thread ? (Values *)(UWord)jr_map_get(&living, thread) : &unread);
}

/* The result is to be freed. */
static EndedThread list_tallies(UInt thread, const Values *values)
{
    EndedThread list = {thread, NULL, 0};
    SizeT end = VG_MIN(values->capacity, last + (SizeT)1);
    SizeT count = 0;
    for (SizeT i = 1; i < end; i++)
        count += values->items[i] != 0;
    list.tallies = VG_(malloc)("jitreg.tallies", (count + 1) * sizeof(Tally));
    for (SizeT i = 1; i < end; i++) {
        if (values->items[i])
            list.tallies[list.count++] = (Tally){values->items[i], (UInt)i};
    }
    return list;
}

void counters_end_thread(UInt thread)
{
    Values *values = (Values *)(UWord)jr_map_remove(&living, thread);
    if (!values)
        return;
    EndedThread list = list_tallies(thread, values);
    release(values);
    VG_(free)(values);
    if (ended_count < ENDED_THREADS_MAX) {
        ended[ended_count++] = list;
        return;
    }
    grow(&other_threads);
    for (SizeT i = 0; i < list.count; i++)
        other_threads.items[list.tallies[i].counter] += list.tallies[i].value;
    VG_(free)(list.tallies);
}

void counters_clear(void)
{
    choose(&unread);
    for (size_t i = 0; i < living.capacity; i++) {
        Values *values = (Values *)(UWord)living.slots[i].value;
        if (values)
            release(values);
        VG_(free)(values);
    }
    jr_map_free(&living, &jr_core_allocator);
    while (ended_count)
        VG_(free)(ended[--ended_count].tallies);
    release(&other_threads);
}

static void visit_values(void (*visit)(UInt, const Tally *, SizeT), UInt thread,
                         const Values *values)
{
    EndedThread list = list_tallies(thread, values);
    if (list.count)
        visit(thread, list.tallies, list.count);
    VG_(free)(list.tallies);
}

void counters_visit(void (*visit)(UInt thread, const Tally *tallies, SizeT count))
{
    for (size_t i = 0; i < living.capacity; i++) {
        if (living.slots[i].value)
            visit_values(visit, (UInt)living.slots[i].key,
                         (const Values *)(UWord)living.slots[i].value);
    }
    for (UInt i = 0; i < ended_count; i++)
        visit(ended[i].thread, ended[i].tallies, ended[i].count);
    visit_values(visit, 0, &other_threads);
}
