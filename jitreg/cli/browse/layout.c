/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lays out the title, the columns, the rows and the status line. */
#include "jitreg/cli/browse/layout.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "jitreg/cli/console/print.h"
#include "jitreg/cli/console/shorten.h"

enum {
    SHARE = JR_SUM_KINDS, /* a column, like each JrSumKind */
    NAME_ROOM = 36,       /* columns give way to leave this much, or half of the screen */
    GAP = 2,
};

typedef struct {
    unsigned kinds[JR_SUM_KINDS + 1];
    unsigned widths[JR_SUM_KINDS + 1];
    unsigned count;
    JrSumKind shared; /* of which the share is given */
} Columns;

static const char *const sum_names[] = {"self", "total", "calls", "waited", "name"};

static const char *title_of(const JrBrowser *browser, unsigned column)
{
    static const char *const titles[][2] = {{"Self", "Self instr"},
                                            {"Total", "Total instr"},
                                            {"Calls", "Calls"},
                                            {"Waited", "Waited instr"},
                                            {"Share", "Share"}};
    return titles[column][browser->profile->reading.clock == JR_CLOCK_INSTR];
}

static JrFigure figure_of(const JrBrowser *browser, unsigned kind, uint64_t figure)
{
    JrClock clock = browser->profile->reading.clock;
    return kind == JR_SUM_CALLS || clock == JR_CLOCK_INSTR ? jr_count(figure)
                                                           : jr_amount(figure, clock);
}

static unsigned width_of(const JrBrowser *browser, unsigned column)
{
    if (column == SHARE)
        return sizeof "100.0%" - 1;
    size_t width =
        strlen(figure_of(browser, column, jr_browser_view(browser)->largest[column]).text);
    if (column != JR_SUM_CALLS && browser->profile->reading.clock != JR_CLOCK_INSTR)
        width = MAX(width, sizeof "999.999 ms" - 1);
    return (unsigned)MAX(width, strlen(title_of(browser, column)));
}

static Columns choose_columns(const JrBrowser *browser)
{
    const JrView *view = jr_browser_view(browser);
    bool is_list = view->kind == JR_VIEW_FUNCTIONS;
    bool only_calls = !is_list && browser->profile->reading.flat;
    JrSumKind first = is_list && browser->order != JR_SUM_TOTAL ? JR_SUM_SELF : JR_SUM_TOTAL;
    JrSumKind second = first == JR_SUM_SELF ? JR_SUM_TOTAL : JR_SUM_SELF;
    unsigned sorted = is_list && browser->order != JR_ORDER_NAME ? browser->order : first;
    const unsigned by_need[] = {
        sorted == first ? SHARE : sorted, first, SHARE, JR_SUM_CALLS, second, JR_SUM_WAITED};
    const unsigned by_place[] = {first, SHARE, second, JR_SUM_WAITED, JR_SUM_CALLS};
    unsigned widths[JR_SUM_KINDS + 1] = {0};
    unsigned room = browser->width - MIN(NAME_ROOM, browser->width / 2);
    for (size_t i = 0; i < JR_COUNT(by_need); i++) {
        unsigned column = by_need[i];
        if (widths[column] || (column != SHARE && !jr_profile_has(browser->profile, column)) ||
            (only_calls && column != JR_SUM_CALLS) ||
            (view->kind == JR_VIEW_THREADS && column == JR_SUM_SELF))
            continue;
        if (width_of(browser, column) + GAP > room)
            break;
        widths[column] = width_of(browser, column);
        room -= widths[column] + GAP;
    }
    Columns columns = {.shared = first};
    for (size_t i = 0; i < JR_COUNT(by_place); i++) {
        columns.kinds[columns.count] = by_place[i];
        columns.widths[columns.count] = widths[by_place[i]];
        columns.count += widths[by_place[i]] != 0;
    }
    return columns;
}

static void add_cell(JrLine *line, const char *text, unsigned width, JrStyle style)
{
    jr_line_add_spaces(line, width - MIN(width, strlen(text)));
    jr_line_add(line, text, style);
    jr_line_add_spaces(line, GAP);
}

static void add_and_free(JrLine *line, char *text, JrStyle style)
{
    jr_line_add(line, text, style);
    free(text);
}

static void add_function(JrLine *line, const JrBrowser *browser, uint32_t function)
{
    const JrFunctions *functions = &browser->profile->reading.functions;
    JrStyle style =
        functions->items[function].flags & JR_FUNCTION_JIT ? JR_STYLE_JIT : JR_STYLE_PLAIN;
    const char *name = jr_function_name(functions, function);
    if (line->room < JR_LABEL_WIDTH_LEAST) {
        add_and_free(line, jr_shorten(name, line->room), style);
        return;
    }
    char *note = jr_function_note(functions, function, true);
    JrLabel label = jr_label(browser->labels, function, name, note, line->room);
    free(note);
    add_and_free(line, jr_copy_text(&jr_heap, label.text, label.name_size), style);
    jr_line_add(line, label.text + label.name_size, JR_STYLE_FAINT);
}

/* A deep tree slides to the left, so that the cursor's name keeps most of its room. Rows that are
 * too far from the cursor's level for indentation show theirs as a number. */
static void add_branch(JrLine *line, const JrView *view, const JrViewRow *row)
{
    uint32_t levels = MAX(2, line->room / 3);
    uint32_t stride = levels / 2;
    uint32_t here = view->rows[view->cursor].depth + 2;
    uint32_t first = here > levels ? (here - levels + stride - 1) / stride * stride : 0;
    jr_line_add_spaces(line, MIN(levels, row->depth - MIN(row->depth, first)));
    const char *mark = !view->tree.nodes[row->sum.node].first_child ? "  "
                       : view->is_open[row->sum.node]               ? "- "
                                                                    : "+ ";
    jr_line_add(line, mark, JR_STYLE_BOLD);
    if (row->depth > first + levels || (first && row->depth <= first))
        add_and_free(line, jr_format("[%" PRIu32 "] ", row->depth), JR_STYLE_FAINT);
}

static void add_text_row(JrLine *line, const JrViewRow *row)
{
    JrStyle style = row->style;
    for (size_t done = 0, shown = 0; done < row->size;) {
        const char *span = row->text + done;
        done += jr_view_next_span(span, row->size - done, &style, &shown);
        jr_line_fill(line, span, shown, style);
    }
}

static void add_row(JrLine *line, const JrBrowser *browser, const JrViewRow *row)
{
    const JrView *view = jr_browser_view(browser);
    Columns columns = jr_view_is_page(view) ? (Columns){0} : choose_columns(browser);
    uint64_t whole =
        jr_profile_whole(browser->profile, view->kind == JR_VIEW_THREADS ? 0 : view->thread);
    for (unsigned i = 0; i < columns.count; i++) {
        unsigned kind = columns.kinds[i];
        JrFigure figure = kind == SHARE ? jr_share(row->sum.figures[columns.shared], whole)
                                        : figure_of(browser, kind, row->sum.figures[kind]);
        add_cell(line, row->text ? "" : figure.text, columns.widths[i], JR_STYLE_PLAIN);
    }
    if (view->kind == JR_VIEW_TREE)
        add_branch(line, view, row);
    else
        jr_line_add_spaces(line, (size_t)2 * row->depth);
    if (row->text)
        add_text_row(line, row);
    else if (row->sum.function)
        add_function(line, browser, row->sum.function);
    else
        jr_line_add(line, "All threads", JR_STYLE_PLAIN);
}

static void add_columns(JrLine *line, const JrBrowser *browser)
{
    Columns columns = choose_columns(browser);
    for (unsigned i = 0; i < columns.count; i++)
        add_cell(line, title_of(browser, columns.kinds[i]), columns.widths[i], JR_STYLE_BOLD);
    jr_line_add(line, jr_browser_view(browser)->kind == JR_VIEW_THREADS ? "Thread" : "Function",
                JR_STYLE_BOLD);
}

static void add_title(JrLine *line, const JrBrowser *browser)
{
    static const char *const titles[] = {
        "Functions", "Callers and callees",   "Call tree", "Threads", "Keys", "Details",
        "Messages",  "Source and disassembly"};
    const JrView *view = jr_browser_view(browser);
    const JrProfile *profile = browser->profile;
    const JrReading *reading = &profile->reading;
    uint32_t thread = view->kind == JR_VIEW_THREADS ? 0 : view->thread;
    jr_line_add(line, titles[view->kind], JR_STYLE_BOLD);
    if (view->kind == JR_VIEW_FUNCTIONS)
        add_and_free(line, jr_format(" by %s", sum_names[browser->order]), JR_STYLE_BOLD);
    if (view->kind == JR_VIEW_FUNCTIONS && *browser->filter)
        add_and_free(line, jr_format(" with '%s'", browser->filter), JR_STYLE_BOLD);
    if (!reading->complete)
        jr_line_add(line, " | incomplete", JR_STYLE_BOLD);
    const char *scope =
        thread ? jr_function_name(&reading->functions, profile->contexts.nodes[thread].label)
               : reading->command;
    add_and_free(line,
                 jr_format(" | %s%s | %s",
                           jr_amount(jr_profile_whole(profile, thread), reading->clock).text,
                           reading->sampled ? " sampled" : "", scope),
                 JR_STYLE_PLAIN);
    line->is_reversed = true;
}

static const char *hints_of(const JrBrowser *browser)
{
    bool flat = browser->profile->reading.flat;
    switch (jr_browser_view(browser)->kind) {
    case JR_VIEW_FUNCTIONS:
        return flat ? "Enter callers  a annotate  / search  s sort"
                    : "Enter callers  t tree  T threads  / search  s sort";
    case JR_VIEW_NEIGHBOURS:
        return flat ? "Esc back  Enter follow  a annotate" : "Esc back  Enter follow  g its tree";
    case JR_VIEW_TREE:
        return "Esc back  Enter open  e hot path  c callers";
    case JR_VIEW_THREADS:
        return "Esc back  Enter choose";
    case JR_VIEW_LISTING:
        return "Esc back  / search  z cold code  c callers";
    default:
        return "Esc back";
    }
}

static void add_status(JrLine *line, const JrBrowser *browser)
{
    if (browser->is_typing) {
        const char *end = browser->search;
        while (*end && ((*end & 0xc0) == 0x80 || jr_line_measure(end) + 2 > line->room))
            end++;
        add_and_free(line, jr_format("/%s_", end), JR_STYLE_BOLD);
        return;
    }
    if (browser->notice) {
        jr_line_add(line, browser->notice, JR_STYLE_BOLD);
        return;
    }
    const JrView *view = jr_browser_view(browser);
    char place[2 * sizeof(JrFigure)];
    unsigned size = (unsigned)snprintf(place, sizeof place, " %s/%s",
                                       jr_count(view->cursor + (view->count > 0)).text,
                                       jr_count(view->count).text);
    size = 3 * size <= line->room ? size : 0;
    line->room -= size;
    add_and_free(line, jr_format("? help  q quit  %s", hints_of(browser)), JR_STYLE_PLAIN);
    jr_line_add_spaces(line, line->room);
    line->room += size;
    jr_line_add(line, place, JR_STYLE_PLAIN);
    line->is_reversed = true;
}

JrLine jr_layout_line(const JrBrowser *browser, unsigned y)
{
    const JrView *view = jr_browser_view(browser);
    JrBrowserParts parts = jr_browser_parts(browser);
    unsigned first = parts.title + parts.columns;
    size_t row = view->top + y - first;
    JrLine line = {.room = browser->width};
    if (parts.title && y == 0) {
        add_title(&line, browser);
    } else if (y < first) {
        add_columns(&line, browser);
    } else if (parts.status && y == browser->height - 1) {
        add_status(&line, browser);
    } else if (y == first + parts.rows) {
        uint32_t function = view->count ? view->rows[view->cursor].sum.function : 0;
        if (function)
            add_function(&line, browser, function);
    } else if (row < view->count) {
        add_row(&line, browser, &view->rows[row]);
        line.is_reversed = row == view->cursor;
    } else if (row == 0) {
        bool is_filtered = view->functions.count > 0;
        jr_line_add(&line,
                    is_filtered ? "No function matches; Esc shows all" : "Nothing was recorded",
                    JR_STYLE_PLAIN);
    }
    jr_line_add_spaces(&line, line.is_reversed ? line.room : 0);
    return line;
}
