/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One view of the profile: its rows, and the cursor among them. */
#ifndef JITREG_CLI_BROWSE_VIEW_H
#define JITREG_CLI_BROWSE_VIEW_H

#include "jitreg/cli/browse/profile.h"

typedef enum {
    JR_VIEW_FUNCTIONS,
    JR_VIEW_NEIGHBOURS,
    JR_VIEW_TREE,
    JR_VIEW_THREADS,
    JR_VIEW_HELP, /* from here on, pages of text */
    JR_VIEW_DETAILS,
    JR_VIEW_MESSAGES,
    JR_VIEW_LISTING,
} JrViewKind;

/* Sorts by name; any other order is a JrSumKind. */
enum {
    JR_ORDER_NAME = JR_SUM_KINDS
};

typedef struct {
    JrSum sum;
    uint32_t depth; /* of indentation */
    /* A heading, or a line of a page. Such a row has no sum. */
    const char *text;
    size_t size;
    JrStyle style; /* at its start */
} JrViewRow;

/* Start with the first three, and zeros. */
typedef struct {
    JrViewKind kind;
    uint32_t function; /* that it is about, or 0 */
    uint32_t thread;
    JrViewRow *rows;
    size_t count;
    size_t capacity;
    size_t cursor; /* a row, or 0 if there are none */
    size_t top;    /* the first row on the screen */
    uint64_t largest[JR_SUM_KINDS];
    JrSumList functions; /* all of them, whatever the search leaves */
    JrTree tree;
    bool *is_open; /* by node of `tree` */
    char *page;
} JrView;

static inline bool jr_view_is_page(const JrView *view)
{
    return view->kind >= JR_VIEW_HELP;
}

/* Makes the rows of any view but a page, or makes them again. The list of functions is put in
 * `order`, and keeps those that match `search`. */
void jr_view_fill(JrView *view, const JrProfile *profile, unsigned order, const char *search);

/* Makes a page's rows by wrapping a text, which it frees later. That may hold jr_style's marks. */
void jr_view_set_page(JrView *view, char *text, unsigned width);

void jr_view_free(JrView *view);

/* Stops at the ends, and steps over headings. */
void jr_view_move(JrView *view, int64_t rows);

/* Moves to the next row that matches, starting `first` (0 or 1) rows from the cursor and going
 * round the end. It opens a tree as far as it must. */
bool jr_view_find(JrView *view, const JrProfile *profile, const char *search, unsigned first,
                  bool backwards);

/* For the node at a tree's cursor. The hot path follows the dearest callee while that costs more
 * than the function itself. */
void jr_view_set_open(JrView *view, bool is_open);
void jr_view_open_hot_path(JrView *view);
void jr_view_go_to_node(JrView *view, uint32_t node);

/* Splits off the start of a page's row: the bytes up to the next of jr_style's marks, or such a
 * mark, which sets `style` and gives 0 in `shown`. Gives the size of either. */
size_t jr_view_next_span(const char *text, size_t size, JrStyle *style, size_t *shown);

#endif
