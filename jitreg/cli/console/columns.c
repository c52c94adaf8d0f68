/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Columns of figures that are as wide as they need to be. */
#include "jitreg/cli/console/columns.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "jitreg/cli/console/print.h"
#include "jitreg/cli/console/shorten.h"
#include "jitreg/cli/console/terminal.h"

enum {
    GAP = 2,
    NAME_ROOM = 36, /* enough for the telling part of most names */
    INDENT_ROOM = 18,
};

static bool is_hidden(const JrColumns *columns, unsigned column)
{
    return columns->hidden >> column & 1;
}

static int width_of(const JrColumns *columns, unsigned column)
{
    return (columns->rounds ? columns->rounded_widths : columns->widths)[column];
}

static void widen(JrColumns *columns, unsigned column, const char *exact, const char *rounded)
{
    columns->widths[column] = MAX(columns->widths[column], (int)strlen(exact));
    columns->rounded_widths[column] = MAX(columns->rounded_widths[column], (int)strlen(rounded));
}

void jr_columns_figure(JrColumns *columns, const char *exact, const char *rounded)
{
    assert(columns->column < JR_COLUMNS_MAX);
    unsigned column = columns->column++;
    if (!columns->printing)
        widen(columns, column, exact, rounded);
    else if (!is_hidden(columns, column))
        printf("%*s%*s", width_of(columns, column), columns->rounds ? rounded : exact, GAP, "");
}

void jr_columns_cell(JrColumns *columns, const char *text)
{
    jr_columns_figure(columns, text, text);
}

void jr_columns_spare(JrColumns *columns)
{
    columns->spare |= 1U << columns->column;
}

static bool may_round(const JrColumns *columns)
{
    return columns->printing ? columns->rounds : jr_terminal_room(0) != SIZE_MAX;
}

void jr_columns_count(JrColumns *columns, uint64_t count)
{
    jr_columns_figure(columns, jr_count(count).text,
                      may_round(columns) ? jr_rounded_count(count).text : "");
}

void jr_columns_amount(JrColumns *columns, uint64_t amount, JrClock clock)
{
    if (clock != JR_CLOCK_INSTR) {
        jr_columns_figure(columns, jr_amount(amount, clock).text,
                          may_round(columns) ? jr_rounded_amount(amount, clock).text : "");
        return;
    }
    static const char unit[] = "instr";
    unsigned column = columns->column;
    jr_columns_count(columns, amount);
    columns->units[column] = unit;
    widen(columns, column, unit, unit);
}

void jr_columns_want(JrColumns *columns, const JrFunctions *functions, uint32_t function,
                     size_t beside)
{
    if (!may_round(columns) || columns->wanted >= beside + NAME_ROOM)
        return;
    char *name = jr_telling_part(jr_function_name(functions, function));
    size_t width = jr_text_width(name) + strlen(basename(jr_function_object(functions, function)));
    columns->wanted = MAX(columns->wanted, beside + MIN(width + strlen("  []"), NAME_ROOM));
    free(name);
}

void jr_columns_function(JrColumns *columns, const JrFunctions *functions, uint32_t function,
                         uint32_t depth)
{
    if (jr_columns_rest(columns)) {
        JrBuffer indent = {0};
        size_t used =
            columns->used + jr_buffer_indent(&indent, depth, jr_terminal_room(columns->used));
        jr_buffer_write(&indent);
        free(indent.bytes);
        jr_print_function_in(functions, function, jr_terminal_room(used));
        putchar('\n');
    } else {
        jr_columns_want(columns, functions, function, MIN(2 * (size_t)depth, INDENT_ROOM));
    }
}

static bool leaves_room(JrColumns *columns)
{
    columns->used = 0;
    for (unsigned i = 0; i < JR_COLUMNS_MAX; i++)
        if (width_of(columns, i) && !is_hidden(columns, i))
            columns->used += (size_t)width_of(columns, i) + GAP;
    return jr_terminal_room(columns->used) >= columns->wanted;
}

static void lay_out(JrColumns *columns)
{
    if (!leaves_room(columns))
        columns->hidden = columns->spare;
    if (!leaves_room(columns))
        columns->rounds = true;
    leaves_room(columns);
}

void jr_columns_end_heading(int used, const char *clause)
{
    bool fits = strlen("; ") + strlen(clause) <= jr_terminal_room((size_t)MAX(used, 0));
    printf(";%c%s\n", fits ? ' ' : '\n', clause);
}

void jr_columns_finish(const JrColumns *columns)
{
    if (columns->hidden)
        printf("%sSome columns do not fit; --wide shows them, and whole names.%s\n",
               jr_style(JR_STYLE_FAINT), jr_style(JR_STYLE_PLAIN));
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
    for (unsigned i = 0; i < JR_COLUMNS_MAX; i++) {
        if (is_hidden(columns, i))
            continue;
        owed += width_of(columns, i) + (i ? GAP : 0);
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
    if (columns->printing) {
        lay_out(columns);
        fputs(jr_style(JR_STYLE_BOLD), stdout);
    } else {
        columns->wanted = MAX(columns->wanted, strlen(titles[count - 1]));
    }
    for (unsigned i = 0; i + 1 < count; i++)
        if (titles[i])
            jr_columns_cell(columns, titles[i]);
    if (!jr_columns_rest(columns))
        return;
    printf("%s%s\n", titles[count - 1], jr_style(JR_STYLE_PLAIN));
    print_units(columns);
}
