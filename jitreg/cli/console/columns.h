/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Columns of figures that are as wide as they need to be. Print the same rows twice: the first
 * time only measures them. */
#ifndef JITREG_CLI_CONSOLE_COLUMNS_H
#define JITREG_CLI_CONSOLE_COLUMNS_H

#include "jitreg/cli/console/units.h"

enum {
    JR_COLUMNS_MAX = 12
};

typedef struct {
    bool printing; /* false while measuring */
    unsigned column;
    int widths[JR_COLUMNS_MAX];
    const char *units[JR_COLUMNS_MAX]; /* of the columns whose cells have none */
} JrColumns;

/* One right-aligned cell of ASCII. */
void jr_columns_cell(JrColumns *columns, const char *text);

/* A time, or a count of instructions. That has its unit once, under the column's title. */
void jr_columns_amount(JrColumns *columns, uint64_t amount, JrClock clock);

/* Ends a row's cells. True if the caller is now to print the rest of the line. */
bool jr_columns_rest(JrColumns *columns);

/* A whole row of titles; NULL ones are left out, and the last is that of the rest. */
void jr_columns_titles(JrColumns *columns, const char *const *titles, unsigned count);

#endif
