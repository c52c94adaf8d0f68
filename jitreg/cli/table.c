/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Columns of figures that are as wide as they need to be. */
#include "jitreg/cli/table.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "jitreg/cli/terminal.h"

void jr_table_cell(JrTable *table, const char *text)
{
    assert(table->column < JR_COLUMNS_MAX);
    int *width = &table->widths[table->column++];
    if (table->printing)
        printf("%*s  ", *width, text);
    else if ((int)strlen(text) > *width)
        *width = (int)strlen(text);
}

bool jr_table_rest(JrTable *table)
{
    table->column = 0;
    return table->printing;
}

void jr_table_titles(JrTable *table, const char *const *titles, unsigned count)
{
    if (table->printing)
        fputs(jr_style(JR_STYLE_BOLD), stdout);
    for (unsigned i = 0; i + 1 < count; i++)
        if (titles[i])
            jr_table_cell(table, titles[i]);
    if (jr_table_rest(table))
        printf("%s%s\n", titles[count - 1], jr_style(JR_STYLE_PLAIN));
}
