/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Columns of figures that are as wide as they need to be. Print the same rows twice: the first
 * time only measures them. Where they leave too little room for the names beside them, the spare
 * columns go, and then the figures are rounded. */
#ifndef JITREG_CLI_CONSOLE_COLUMNS_H
#define JITREG_CLI_CONSOLE_COLUMNS_H

#include "jitreg/cli/console/units.h"
#include "jitreg/trace/functions.h"

enum {
    JR_COLUMNS_MAX = 12
};

typedef struct {
    bool printing; /* false while measuring */
    unsigned column;
    int widths[JR_COLUMNS_MAX];
    const char *units[JR_COLUMNS_MAX]; /* of the columns whose cells have none */
    int rounded_widths[JR_COLUMNS_MAX];
    unsigned spare;  /* a bit for each column */
    unsigned hidden; /* those of them that have gone */
    bool rounds;
    size_t wanted; /* by the names */
    size_t used;   /* by the cells of a row, when printing */
} JrColumns;

/* One right-aligned cell of ASCII. */
void jr_columns_cell(JrColumns *columns, const char *text);

/* The next cell's column may go. */
void jr_columns_spare(JrColumns *columns);

/* A cell that has a shorter form. */
void jr_columns_figure(JrColumns *columns, const char *exact, const char *rounded);

void jr_columns_count(JrColumns *columns, uint64_t count);

/* A time, or a count of instructions. That has its unit once, under the column's title. */
void jr_columns_amount(JrColumns *columns, uint64_t amount, JrClock clock);

/* Ends a row's cells. True if the caller is now to print the rest of the line. */
bool jr_columns_rest(JrColumns *columns);

/* While measuring: asks for room for a function's name, and `beside` more columns. */
void jr_columns_want(JrColumns *columns, const JrFunctions *functions, uint32_t function,
                     size_t beside);

/* Ends a row with a function, `depth` levels in, that fits the screen. */
void jr_columns_function(JrColumns *columns, const JrFunctions *functions, uint32_t function,
                         uint32_t depth);

/* A whole row of titles; NULL ones are left out, and the last is that of the rest. */
void jr_columns_titles(JrColumns *columns, const char *const *titles, unsigned count);

/* Ends a table's heading, of which `used` columns are printed, with "; " and a clause. That takes a
 * line of its own if it does not fit. */
void jr_columns_end_heading(int used, const char *clause);

/* After the last row: says so if columns have gone. */
void jr_columns_finish(const JrColumns *columns);

#endif
