/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The lines of a listing. They are collected first, since the columns' widths and the arrows depend
 * on all of them, and then laid out and printed. */
#ifndef JITREG_CLI_CODE_PAGE_H
#define JITREG_CLI_CODE_PAGE_H

#include "jitreg/cli/code/arrows.h"
#include "jitreg/cli/console/terminal.h"
#include "jitreg/cli/console/units.h"

/* The page frees the texts. Any but `text` may be NULL. */
typedef struct {
    char *label; /* such as a source position; it takes the place of the figures */
    char *text;
    char *note; /* beside the text, or under it if there is no room */
    bool has_count;
    bool has_address;
    bool is_hot;
    bool may_cut; /* the text need not be whole */
    uint64_t count;
    uint64_t address;
    JrStyle style;
} JrPageLine;

/* Start with the first three, and zeros. */
typedef struct {
    unsigned width;
    uint64_t whole; /* of which shares are given */
    const char *address_title;
    JrPageLine *lines;
    size_t count;
    size_t capacity;
    JrArrow *arrows; /* between lines */
    size_t arrow_count;
    size_t arrow_capacity;
} JrPage;

void jr_page_add(JrPage *page, JrPageLine line);
void jr_page_add_arrow(JrPage *page, JrArrow arrow);

/* Prints to stdout, and frees all. */
void jr_page_print(JrPage *page);

/* Prints at most `width` characters of a text, with ".." for the rest. */
void jr_print_cut(const char *text, size_t width);

#endif
