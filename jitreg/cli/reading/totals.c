/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sums calls by function, or by a group of functions. */
#include "jitreg/cli/reading/totals.h"

#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/reading/categories.h"
#include "jitreg/trace/playing/packed.h"

typedef struct {
    JrPlacing *frames; /* by depth */
    size_t capacity;
} Placings;

typedef struct {
    JrReading *reading;
    JrGrouping grouping;
    JrRow *rows; /* by function */
    size_t capacity;
    JrMap open_elsewhere; /* track << 32 | row, to the row's `open` for that stack */
    JrMap groups;         /* a function or a thread, to its group */
    uint64_t jit;
    JrCategories *categories;
    Placings *stacks; /* by track */
    size_t stack_capacity;
    uint32_t category_groups[JR_CATEGORY_LAST + 1];
} Adder;

__attribute__((noinline)) static JrRow *claim_row(Adder *adder, uint32_t function, uint32_t track)
{
    JR_COVER(adder->rows, adder->capacity, function);
    JrRow *row = &adder->rows[function];
    if (row->open)
        jr_map_put(&adder->open_elsewhere, &jr_heap, (uint64_t)row->track << 32 | function,
                   row->open);
    row->open = (uint32_t)jr_map_remove(&adder->open_elsewhere, (uint64_t)track << 32 | function);
    row->track = track;
    return row;
}

static inline JrRow *find_row(Adder *adder, uint32_t function, const JrCall *call)
{
    if (function < adder->capacity && adder->rows[function].track == call->track->index)
        return &adder->rows[function];
    return claim_row(adder, function, call->track->index);
}

static inline void add_whole(JrRow *row, uint64_t calls, uint64_t total, uint64_t shortest,
                             uint64_t longest)
{
    JrFigures *figures = &row->figures;
    uint64_t known = row->whole_calls ? figures->shortest : UINT64_MAX;
    figures->shortest = shortest < known ? shortest : known;
    figures->longest = longest > figures->longest ? longest : figures->longest;
    row->whole_calls += calls;
    row->whole_total += total;
}

static inline void add_call(JrRow *row, uint32_t function, const JrCall *call, bool outermost)
{
    uint64_t mask = -(uint64_t)outermost; /* a branch here would be unpredictable */
    row->function = function;
    row->figures.calls += jr_call_count(call);
    row->figures.self += call->self;
    row->figures.total += call->total & mask;
    row->figures.waited += call->waited & mask;
    const JrFigures *sums = call->sums;
    if (!sums && !call->flags)
        add_whole(row, 1, call->total, call->total, call->total);
    else if (sums && sums->whole_calls)
        add_whole(row, sums->whole_calls, sums->whole_total, sums->shortest, sums->longest);
}

static inline void enter_function(void *context, const JrCall *call)
{
    find_row(context, call->function, call)->open++;
}

static inline void exit_function(void *context, const JrCall *call)
{
    JrRow *row = find_row(context, call->function, call);
    add_call(row, call->function, call, --row->open == 0);
}

__attribute__((flatten)) static void play_packed(void *context, JrPackedSpan *span)
{
    jr_play_packed(span, (JrSink){enter_function, exit_function, NULL, context});
}

static char *group_name(const Adder *adder, const JrCall *call)
{
    const JrReading *reading = adder->reading;
    const JrFunctions *functions = &reading->functions;
    const JrFunction *function = &functions->items[call->function];
    if (adder->grouping == JR_BY_THREAD)
        return jr_reading_thread_name(reading, call->track->thread);
    if (adder->grouping == JR_BY_PROCESS)
        return jr_format("%s", reading->label);
    if (adder->grouping == JR_BY_OBJECT)
        return jr_format("%s", function->object ? jr_function_object(functions, call->function)
                                                : "<no object>");
    return jr_format("%s", jr_function_name(functions, call->function));
}

static uint32_t add_group(Adder *adder, const JrCall *call)
{
    JrFunctions *functions = &adder->reading->functions;
    const JrFunction *function = &functions->items[call->function];
    /* A trace knows only where a function starts. In a sample, that line would be a wrong guess. */
    const JrFunction *place = call->line ? &functions->items[call->line] : function;
    if (adder->grouping == JR_BY_LINE && place->file && place->line &&
        (call->line || !adder->reading->sampled))
        return jr_reading_line(adder->reading, place->file, place->line);
    char *name = group_name(adder, call);
    uint32_t group = jr_reading_group(adder->reading, name);
    free(name);
    return group;
}

static uint32_t find_group(Adder *adder, const JrCall *call)
{
    uint32_t key = adder->grouping == JR_BY_THREAD ? call->track->thread
                   : call->line                    ? call->line
                                                   : call->function;
    uint32_t group = (uint32_t)jr_map_get(&adder->groups, key);
    if (!group) {
        group = add_group(adder, call);
        jr_map_put(&adder->groups, &jr_heap, key, group);
    }
    return group;
}

static void enter_group(void *context, const JrCall *call)
{
    Adder *adder = context;
    if (adder->grouping != JR_BY_THREAD)
        find_row(adder, find_group(adder, call), call)->open++;
}

static void add_to_group(Adder *adder, uint32_t group, const JrCall *call)
{
    JrRow *row = find_row(adder, group, call);
    /* A fibre may leave a frame on another thread than it entered it on. */
    bool by_thread = adder->grouping == JR_BY_THREAD;
    add_call(row, group, call, by_thread ? call->depth == 0 : --row->open == 0);
    if (by_thread)
        row->figures.total = row->figures.self;
    if (adder->reading->functions.items[call->function].flags & JR_FUNCTION_JIT)
        adder->jit += call->self;
}

static void exit_group(void *context, const JrCall *call)
{
    add_to_group(context, find_group(context, call), call);
}

static void enter_category(void *context, const JrCall *call)
{
    Adder *adder = context;
    JR_COVER(adder->stacks, adder->stack_capacity, call->track->index);
    Placings *stack = &adder->stacks[call->track->index];
    JR_COVER(stack->frames, stack->capacity, call->depth);
    JrPlacing caller = call->depth ? stack->frames[call->depth - 1] : (JrPlacing){0};
    JrPlacing own = jr_categories_place(adder->categories, call->function, caller);
    stack->frames[call->depth] = own;
    uint32_t *group = &adder->category_groups[own.category];
    if (!*group)
        *group =
            jr_reading_group(adder->reading, jr_categories_name(adder->categories, own.category));
    find_row(adder, *group, call)->open++;
}

static void exit_category(void *context, const JrCall *call)
{
    Adder *adder = context;
    unsigned category = adder->stacks[call->track->index].frames[call->depth].category;
    add_to_group(adder, adder->category_groups[category], call);
    if (category == JR_CATEGORY_UNCOVERED)
        jr_categories_add_uncovered(adder->categories, call->function, call->self);
}

static void finish_categories(Adder *adder, uint64_t whole)
{
    if (adder->reading->flat)
        jr_inform("--mode=code keeps no callers, so a helper does not count for the part that "
                  "called it; --mode=profile is more exact");
    jr_categories_advise(adder->categories, whole);
    jr_categories_free(adder->categories);
    for (size_t i = 0; i < adder->stack_capacity; i++)
        free(adder->stacks[i].frames);
    free(adder->stacks);
}

static void forget_groups(void *context)
{
    Adder *adder = context;
    jr_map_free(&adder->groups, &jr_heap);
}

JrTotals jr_totals_read(JrReading *reading, const JrOptions *options, JrGrouping grouping)
{
    Adder adder = {.reading = reading, .grouping = grouping};
    JrConsumer consumer = {.split_lines = grouping == JR_BY_LINE, .end = forget_groups};
    consumer.needs = JR_NEEDS_TOTALS;
    consumer.sink = grouping == JR_BY_FUNCTION
                        ? (JrSink){enter_function, exit_function, NULL, &adder}
                        : (JrSink){enter_group, exit_group, NULL, &adder};
    if (grouping == JR_BY_CATEGORY) {
        adder.categories = jr_categories_new(&options->category_files, &reading->functions);
        consumer.sink = (JrSink){enter_category, exit_category, NULL, &adder};
    }
    consumer.play_packed = grouping == JR_BY_FUNCTION ? play_packed : NULL;
    JR_COVER(adder.rows, adder.capacity, 0);
    jr_read(reading, options, consumer);
    jr_map_free(&adder.open_elsewhere, &jr_heap);

    JrTotals totals = {.rows = adder.rows, .jit = adder.jit};
    for (const JrRow *row = adder.rows; row < adder.rows + adder.capacity; row++) {
        if (!row->function)
            continue;
        totals.calls += row->figures.calls;
        totals.whole += row->figures.self;
        if (reading->functions.items[row->function].flags & JR_FUNCTION_JIT)
            totals.jit += row->figures.self;
        totals.rows[totals.count++] = *row;
    }
    if (adder.categories)
        finish_categories(&adder, totals.whole);
    return totals;
}

int jr_compare_functions(const JrFunctions *functions, uint32_t a, uint32_t b)
{
    int order = strcmp(jr_function_name(functions, a), jr_function_name(functions, b));
    if (!order)
        order = strcmp(jr_function_object(functions, a), jr_function_object(functions, b));
    if (!order)
        order = strcmp(jr_functions_text(functions, functions->items[a].file),
                       jr_functions_text(functions, functions->items[b].file));
    return order ? order : jr_descending(functions->items[a].flags, functions->items[b].flags);
}
