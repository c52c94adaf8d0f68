/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The rows of each view. */
#include "jitreg/cli/browse/view.h"

#include <stdlib.h>
#include <sys/param.h>

#include "jitreg/cli/browse/line.h"
#include "jitreg/cli/browse/search.h"
#include "jitreg/cli/reading/totals.h"

static void add_row(JrView *view, JrViewRow row)
{
    JR_COVER(view->rows, view->capacity, view->count);
    view->rows[view->count++] = row;
    for (int kind = 0; kind < JR_SUM_KINDS; kind++)
        view->largest[kind] = MAX(view->largest[kind], row.sum.figures[kind]);
}

static void add_heading(JrView *view, const char *text)
{
    add_row(view, (JrViewRow){.text = text, .size = strlen(text), .style = JR_STYLE_BOLD});
}

typedef struct {
    const JrFunctions *functions;
    unsigned order;
} Order;

static int compare_sums(const void *first, const void *second, void *context)
{
    const Order *by = context;
    const JrSum *a = first;
    const JrSum *b = second;
    int order = 0;
    if (by->order != JR_ORDER_NAME)
        order = jr_descending(a->figures[by->order], b->figures[by->order]);
    return order ? order : jr_compare_functions(by->functions, a->function, b->function);
}

static void sort(JrSumList list, const JrProfile *profile, unsigned order)
{
    qsort_r(list.items, list.count, sizeof *list.items, compare_sums,
            &(Order){&profile->reading.functions, order});
}

static void add_and_free(JrView *view, const JrProfile *profile, JrSumList list, uint32_t depth)
{
    sort(list, profile, profile->reading.flat ? JR_SUM_CALLS : JR_SUM_TOTAL);
    for (size_t i = 0; i < list.count; i++)
        add_row(view, (JrViewRow){.sum = list.items[i], .depth = depth});
    free(list.items);
}

static void fill_functions(JrView *view, const JrProfile *profile, unsigned order,
                           const char *typed)
{
    if (!view->functions.items)
        view->functions = jr_profile_functions(profile, view->thread);
    sort(view->functions, profile, order);
    JrSearch search = jr_search_new(typed, &profile->reading.functions);
    for (size_t i = 0; i < view->functions.count; i++)
        if (!*typed || jr_search_function(&search, view->functions.items[i].function))
            add_row(view, (JrViewRow){.sum = view->functions.items[i]});
    jr_search_free(&search);
}

/* The function comes first, so that a long list of callers does not hide it. */
static void fill_neighbours(JrView *view, const JrProfile *profile)
{
    JrNeighbours found = jr_profile_neighbours(profile, view->thread, view->function);
    add_row(view, (JrViewRow){.sum = found.own});
    add_heading(view, "");
    add_heading(view, found.callers.count ? "Called by" : "No callers");
    add_and_free(view, profile, found.callers, 1);
    add_heading(view, "");
    add_heading(view, found.callees.count ? "Calls" : "No callees");
    add_and_free(view, profile, found.callees, 1);
}

static void fill_threads(JrView *view, const JrProfile *profile)
{
    JrSumList threads = jr_profile_threads(profile);
    JrSum all = {0};
    for (size_t i = 0; i < threads.count; i++)
        for (int kind = 0; kind < JR_SUM_KINDS; kind++)
            all.figures[kind] += threads.items[i].figures[kind];
    add_row(view, (JrViewRow){.sum = all});
    add_and_free(view, profile, threads, 1);
    for (size_t i = 0; i < view->count; i++)
        if (view->rows[i].sum.node == view->thread)
            view->cursor = i;
}

void jr_view_go_to_node(JrView *view, uint32_t node)
{
    for (uint32_t above = node; above;)
        view->is_open[above = view->tree.nodes[above].parent] = true;
    view->count = 0;
    for (JrWalk walk = {0}; jr_tree_walk(&view->tree, &walk);) {
        if (walk.leaving)
            continue;
        if (walk.node == node)
            view->cursor = view->count;
        add_row(view, (JrViewRow){.sum = jr_sum_of_node(&view->tree, walk.node),
                                  .depth = walk.depth - 1});
        walk.leaving = !view->is_open[walk.node];
    }
}

void jr_view_set_open(JrView *view, bool is_open)
{
    uint32_t node = view->rows[view->cursor].sum.node;
    view->is_open[node] = is_open;
    jr_view_go_to_node(view, node);
}

void jr_view_open_hot_path(JrView *view)
{
    const JrNode *nodes = view->tree.nodes;
    uint32_t node = view->rows[view->cursor].sum.node;
    while (nodes[node].first_child &&
           nodes[nodes[node].first_child].figures.total > nodes[node].figures.self)
        node = nodes[node].first_child;
    view->is_open[node] = true;
    jr_view_go_to_node(view, node);
}

static void fill_tree(JrView *view, const JrProfile *profile)
{
    view->tree = jr_profile_tree(profile, view->thread, view->function);
    view->is_open = jr_alloc(&jr_heap, view->tree.count + 1, sizeof(bool));
    uint32_t first = view->tree.nodes[0].first_child;
    view->is_open[first] = true;
    jr_view_go_to_node(view, first);
}

void jr_view_fill(JrView *view, const JrProfile *profile, unsigned order, const char *search)
{
    view->count = view->cursor = view->top = 0;
    if (view->kind == JR_VIEW_FUNCTIONS)
        fill_functions(view, profile, order, search);
    else if (view->kind == JR_VIEW_NEIGHBOURS)
        fill_neighbours(view, profile);
    else if (view->kind == JR_VIEW_THREADS)
        fill_threads(view, profile);
    else
        fill_tree(view, profile);
}

size_t jr_view_next_span(const char *text, size_t size, JrStyle *style, size_t *shown)
{
    *shown = 0;
    for (JrStyle known = JR_STYLE_PLAIN; known <= JR_STYLE_BETTER; known++) {
        size_t mark = strlen(jr_style(known));
        if (mark && mark <= size && memcmp(text, jr_style(known), mark) == 0) {
            *style = known;
            return mark;
        }
    }
    const char *next = memchr(text + 1, '\033', size - 1);
    return *shown = next ? (size_t)(next - text) : size;
}

/* How much of a line goes into one row. At least one character does, even if it cannot be shown. */
static size_t wrap(const char *text, size_t size, unsigned width, JrStyle *style)
{
    JrLine line = {.room = width};
    size_t done = 0;
    while (done < size) {
        size_t shown = 0;
        size_t span = jr_view_next_span(text + done, size - done, style, &shown);
        size_t fits = jr_line_fill(&line, text + done, shown, *style);
        done += fits < shown ? fits : span;
        if (fits < shown)
            break;
    }
    free(line.glyphs);
    while (done < size && (!done || (text[done] & 0xc0) == 0x80))
        done++;
    return done;
}

void jr_view_set_page(JrView *view, char *text, unsigned width)
{
    size_t old_count = view->count;
    free(view->page);
    view->page = text;
    view->count = 0;
    JrStyle style = JR_STYLE_PLAIN;
    while (*text) {
        char *end = strchrnul(text, '\n');
        do {
            JrViewRow row = {.text = text, .style = style};
            row.size = wrap(text, (size_t)(end - text), width, &style);
            add_row(view, row);
            text += row.size;
        } while (text < end);
        text += *text == '\n';
    }
    view->cursor = old_count ? view->cursor * view->count / old_count : 0;
}

void jr_view_free(JrView *view)
{
    free(view->rows);
    free(view->functions.items);
    if (view->tree.allocator)
        jr_tree_free(&view->tree);
    free(view->is_open);
    free(view->page);
}

void jr_view_move(JrView *view, int64_t rows)
{
    int64_t last = (int64_t)view->count - 1;
    if (last < 0)
        return;
    int64_t to = MAX(0, MIN(last, (int64_t)view->cursor + rows));
    /* The first row is never a heading. */
    for (int step = rows < 0 ? -1 : 1; !jr_view_is_page(view) && view->rows[to].text; to += step)
        step = to == last ? -1 : step;
    view->cursor = (size_t)to;
}

static bool find_node(JrView *view, JrSearch *search, unsigned first, bool backwards)
{
    uint32_t here = view->rows[view->cursor].sum.node;
    /* The best match before the cursor, and the best after it. */
    uint32_t best[2] = {0};
    bool passed = false;
    for (JrWalk walk = {0}; jr_tree_walk(&view->tree, &walk);) {
        if (walk.leaving)
            continue;
        passed |= walk.node == here && backwards == (first > 0);
        if ((backwards || !best[passed]) &&
            jr_search_function(search, view->tree.nodes[walk.node].label))
            best[passed] = walk.node;
        passed |= walk.node == here;
    }
    uint32_t found = best[!backwards] ? best[!backwards] : best[backwards];
    if (found)
        jr_view_go_to_node(view, found);
    return found != 0;
}

static bool row_matches(const JrView *view, const JrViewRow *row, JrSearch *search)
{
    if (!jr_view_is_page(view))
        return row->sum.function && jr_search_function(search, row->sum.function);
    JrBuffer plain = {0};
    JrStyle style = row->style;
    for (size_t done = 0, shown = 0; done < row->size;) {
        const char *span = row->text + done;
        done += jr_view_next_span(span, row->size - done, &style, &shown);
        jr_buffer_add(&plain, span, shown);
    }
    bool matches = jr_search_text(search, plain.bytes, plain.size);
    free(plain.bytes);
    return matches;
}

static bool find_row(JrView *view, JrSearch *search, unsigned first, bool backwards)
{
    for (size_t step = first; step < view->count + first; step++) {
        size_t row = (view->cursor + (backwards ? view->count - step : step)) % view->count;
        if (row_matches(view, &view->rows[row], search)) {
            view->cursor = row;
            return true;
        }
    }
    return false;
}

bool jr_view_find(JrView *view, const JrProfile *profile, const char *search, unsigned first,
                  bool backwards)
{
    JrSearch matcher = jr_search_new(search, &profile->reading.functions);
    bool found = view->count && (view->kind == JR_VIEW_TREE ? find_node : find_row)(
                                    view, &matcher, first, backwards);
    jr_search_free(&matcher);
    return found;
}
