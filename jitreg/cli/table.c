/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Columns of figures that are as wide as they need to be. */
#include "jitreg/cli/table.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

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

void jr_table_amount(JrTable *table, uint64_t amount, JrClock clock)
{
    if (clock != JR_CLOCK_INSTR) {
        jr_table_cell(table, jr_amount(amount, clock).text);
        return;
    }
    static const char unit[] = "instr";
    unsigned column = table->column;
    jr_table_cell(table, jr_count(amount).text);
    table->units[column] = unit;
    table->widths[column] = MAX(table->widths[column], (int)strlen(unit));
}

bool jr_table_rest(JrTable *table)
{
    table->column = 0;
    return table->printing;
}

static void print_units(const JrTable *table)
{
    int owed = 0;
    bool any = false;
    for (unsigned i = 0; i < JR_COLUMNS_MAX; i++, owed += 2) {
        owed += table->widths[i];
        if (!table->units[i])
            continue;
        printf("%s%*s", any ? "" : jr_style(JR_STYLE_FAINT), owed, table->units[i]);
        owed = 0;
        any = true;
    }
    if (any)
        printf("%s\n", jr_style(JR_STYLE_PLAIN));
}

void jr_table_titles(JrTable *table, const char *const *titles, unsigned count)
{
    if (table->printing)
        fputs(jr_style(JR_STYLE_BOLD), stdout);
    for (unsigned i = 0; i + 1 < count; i++)
        if (titles[i])
            jr_table_cell(table, titles[i]);
    if (!jr_table_rest(table))
        return;
    printf("%s%s\n", titles[count - 1], jr_style(JR_STYLE_PLAIN));
    print_units(table);
}
