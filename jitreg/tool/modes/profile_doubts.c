/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Times the stretches between doubtful jumps, and picks out those that proved to be calls. */
#include "jitreg/tool/modes/profile_doubts.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/modes/contexts.h"
#include "jitreg/tool/symbols/functions.h"
#include "jitreg/trace/format.h"

enum {
    STRETCHES_MAX = 16, /* past it a frame keeps its oldest and its newest ones */
    SUMS_MAX = 1 << 22  /* past it further kinds of stretch are not timed, but still counted */
};

/* All but `node` are function ids. */
typedef struct {
    UInt node;
    UInt before;          /* 0 if a call began it */
    UInt lowest, highest; /* by address; both 0 in a sum that only counts arrivals */
    UInt after;           /* 0 if the frame ended */
} Shape;

typedef struct {
    Shape shape;
    ULong began;
} Stretch;

struct Doubts {
    Doubts *next_free;
    UInt count;
    Stretch stretches[STRETCHES_MAX];
};

typedef struct {
    Shape shape;
    ULong count, total, shortest, longest;
} Sum;

static Doubts *unused;
static Sum *sums;
static size_t sum_capacity;
static JrMap by_shape; /* a hash, or the next free number, to an index into `sums` plus 1 */

Doubts *doubts_new(void)
{
    Doubts *doubts = unused ? unused : VG_(calloc)("jitreg.doubts", 1, sizeof *doubts);
    unused = doubts->next_free;
    doubts->count = 0;
    return doubts;
}

void doubts_free(Doubts *doubts)
{
    doubts->next_free = unused;
    unused = doubts;
}

static Bool is_same_shape(const Shape *a, const Shape *b)
{
    return a->node == b->node && a->before == b->before && a->lowest == b->lowest &&
           a->highest == b->highest && a->after == b->after;
}

static void add(Shape shape, ULong took)
{
    uint64_t key = jr_mix((uint64_t)shape.node << 32 | shape.before) + shape.after +
                   ((uint64_t)shape.lowest << 19) + ((uint64_t)shape.highest << 38);
    size_t place;
    while ((place = jr_map_get(&by_shape, key)) && !is_same_shape(&sums[place - 1].shape, &shape))
        key++;
    if (!place) {
        place = by_shape.count + 1;
        if ((place > SUMS_MAX && shape.lowest) ||
            !JR_RESERVE(&jr_core_allocator, sums, sum_capacity, place))
            return;
        sums[place - 1] = (Sum){shape, .shortest = took};
        jr_map_put(&by_shape, &jr_core_allocator, key, place);
    }
    Sum *sum = &sums[place - 1];
    sum->count++;
    sum->total += took;
    sum->shortest = VG_MIN(sum->shortest, took);
    sum->longest = VG_MAX(sum->longest, took);
}

static Bool spans(const Shape *shape, UInt function)
{
    return function && functions[function].origin >= functions[shape->lowest].origin &&
           functions[function].origin <= functions[shape->highest].origin;
}

static void begin_stretch(Doubts *doubts, UInt node, UInt before, ULong time)
{
    UInt function = contexts.nodes[node].function;
    if (doubts->count == STRETCHES_MAX) {
        Stretch *middle = &doubts->stretches[STRETCHES_MAX / 2];
        VG_(memmove)(middle - 1, middle, STRETCHES_MAX / 2 * sizeof *middle);
        doubts->count--;
    }
    doubts->stretches[doubts->count++] = (Stretch){{node, before, function, function, 0}, time};
}

void doubts_called(Doubts *doubts, UInt node, ULong time)
{
    begin_stretch(doubts, node, 0, time);
}

void doubts_arrive(Doubts *doubts, UInt node, UInt from, ULong time)
{
    UInt function = contexts.nodes[node].function;
    Addr address = functions[function].origin;
    UInt kept = 0;
    for (UInt i = 0; i < doubts->count; i++) {
        Stretch stretch = doubts->stretches[i];
        if (address < functions[stretch.shape.lowest].origin)
            stretch.shape.lowest = function;
        if (address > functions[stretch.shape.highest].origin)
            stretch.shape.highest = function;
        if (!spans(&stretch.shape, stretch.shape.before))
            doubts->stretches[kept++] = stretch;
    }
    doubts->count = kept;
    add((Shape){.node = node, .before = from}, 0);
    begin_stretch(doubts, node, from, time);
}

void doubts_leave(Doubts *doubts, UInt to, ULong time)
{
    for (UInt i = 0; i < doubts->count; i++) {
        Stretch stretch = doubts->stretches[i];
        stretch.shape.after = to;
        if (!spans(&stretch.shape, to))
            add(stretch.shape, time - stretch.began);
    }
}

static Bool begins_call(const Shape *shape)
{
    UInt function = contexts.nodes[shape->node].function;
    UInt arrival = functions[function].arrival;
    if (!shape->before && !(arrival & JR_ARRIVAL_NESTED))
        return True;
    return !(arrival & JR_ARRIVAL_INSIDE) && !functions_are_one(shape->before, function);
}

void doubts_write(void (*write)(UInt node, const JrCallNode *figures))
{
    for (size_t i = 0; i < by_shape.count; i++) {
        const Sum *sum = &sums[i];
        const Shape *shape = &sum->shape;
        UInt function = contexts.nodes[shape->node].function;
        if (!begins_call(shape))
            continue;
        if (!shape->lowest)
            write(shape->node, &(JrCallNode){.calls = sum->count});
        else if (functions_are_one(shape->lowest, function) &&
                 functions_are_one(shape->highest, function) &&
                 !functions_are_one(shape->after, function))
            write(shape->node, &(JrCallNode){.whole_calls = sum->count,
                                             .whole_total = sum->total,
                                             .shortest = sum->shortest,
                                             .longest = sum->longest});
    }
}

void doubts_clear(void)
{
    jr_map_free(&by_shape, &jr_core_allocator);
}
