/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Columns of figures that are as wide as they need to be. */
#include "jitreg/cli/console/columns.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "jitreg/cli/console/terminal.h"

void jr_columns_cell(JrColumns *columns, const char *text)
{
    assert(columns->column < JR_COLUMNS_MAX);
    int *width = &columns->widths[columns->column++];
    if (columns->printing)
        printf("%*s  ", *width, text);
    else if ((int)strlen(text) > *width)
        *width = (int)strlen(text);
}

void jr_columns_amount(JrColumns *columns, uint64_t amount, JrClock clock)
{
    if (clock != JR_CLOCK_INSTR) {
        jr_columns_cell(columns, jr_amount(amount, clock).text);
        return;
    }
    static const char unit[] = "instr";
    unsigned column = columns->column;
    jr_columns_cell(columns, jr_count(amount).text);
    columns->units[column] = unit;
    columns->widths[column] = MAX(columns->widths[column], (int)strlen(unit));
}

bool jr_columns_rest(JrColumns *columns)
{
    columns->column = 0;
    return columns->printing;
}

static void print_units(const JrColumns *columns)
{
    int owed = 0;
    bool any = false;
    for (unsigned i = 0; i < JR_COLUMNS_MAX; i++, owed += 2) {
        owed += columns->widths[i];
        if (!columns->units[i])
            continue;
        printf("%s%*s", any ? "" : jr_style(JR_STYLE_FAINT), owed, columns->units[i]);
        owed = 0;
        any = true;
    }
    if (any)
        printf("%s\n", jr_style(JR_STYLE_PLAIN));
}

void jr_columns_titles(JrColumns *columns, const char *const *titles, unsigned count)
{
    if (columns->printing)
        fputs(jr_style(JR_STYLE_BOLD), stdout);
    for (unsigned i = 0; i + 1 < count; i++)
        if (titles[i])
            jr_columns_cell(columns, titles[i]);
    if (!jr_columns_rest(columns))
        return;
    printf("%s%s\n", titles[count - 1], jr_style(JR_STYLE_PLAIN));
    print_units(columns);
}
