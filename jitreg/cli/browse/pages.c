/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The browser's pages of text. */
#include "jitreg/cli/browse/pages.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "jitreg/cli/console/buffer.h"

char *jr_page_of_help(void)
{
    return jr_format("%s", "Views\n"
                           "  f          Functions\n"
                           "  Enter, c   Callers and callees of this function\n"
                           "  t          The call tree\n"
                           "  g          The tree of what this function calls\n"
                           "  T          Threads; Enter there shows only one\n"
                           "  a          Source and disassembly, from --mode=code; z unfolds it\n"
                           "  i          This function's whole name, object and source\n"
                           "  m          Messages and warnings\n"
                           "  Esc, Left  Back\n"
                           "  q          Quit\n"
                           "Moving\n"
                           "  Up, Down, k, j, PgUp, PgDn, b, Space, Home, End, <, >\n"
                           "  /          Search for any part of a name; * and ? are wildcards\n"
                           "  n, N       The next match, and the one before\n"
                           "  s          Sort the functions by the next column\n"
                           "In a tree\n"
                           "  Enter      Open or close; so do Right and Left\n"
                           "  e          Open the most expensive path\n"
                           "\n"
                           "Self is spent in the function itself. Total adds what it calls, and\n"
                           "counts recursion once. A caller's row gives the function's figures\n"
                           "when it is called from there.\n");
}

static void add_field(JrBuffer *page, const char *title, const char *text)
{
    if (!*text)
        return;
    char *line =
        jr_format("%s%-8s%s%s\n", jr_style(JR_STYLE_BOLD), title, jr_style(JR_STYLE_PLAIN), text);
    jr_buffer_text(page, line);
    free(line);
}

char *jr_page_of_details(const JrProfile *profile, uint32_t thread, uint32_t function)
{
    static const char *const titles[] = {"Self", "Total", "Calls", "Waited"};
    const JrFunctions *functions = &profile->reading.functions;
    const JrFunction *item = &functions->items[function];
    const char *file = jr_functions_text(functions, item->file);
    char *source =
        *file && item->line ? jr_format("%s:%" PRIu64, file, item->line) : jr_format("%s", file);
    JrBuffer page = {0};
    add_field(&page, "Name", jr_function_name(functions, function));
    add_field(&page, "Object", jr_function_object(functions, function));
    add_field(&page, "Source", source);
    JrNeighbours found = jr_profile_neighbours(profile, thread, function);
    for (JrSumKind kind = 0; kind < JR_SUM_KINDS; kind++) {
        uint64_t figure = found.own.figures[kind];
        JrFigure shown =
            kind == JR_SUM_CALLS ? jr_count(figure) : jr_amount(figure, profile->reading.clock);
        add_field(&page, titles[kind], jr_profile_has(profile, kind) ? shown.text : "");
    }
    jr_buffer_add(&page, "", 1);
    free(found.callers.items);
    free(found.callees.items);
    free(source);
    return page.bytes;
}

static ssize_t collect(void *page, const char *bytes, size_t size)
{
    jr_buffer_add(page, bytes, size);
    return (ssize_t)size;
}

char *jr_page_of_listing(JrLister *lister, uint32_t function)
{
    JrVersions versions = {.function = function};
    for (size_t i = 0; i < lister->code->body_count; i++) {
        const JrBody *body = &lister->code->bodies[i];
        if (body->function != function)
            continue;
        JR_COVER(versions.bodies, versions.capacity, versions.count);
        versions.bodies[versions.count++] = body;
        versions.self += body->self;
    }
    /* The C library lets a program assign to stdout. */
    JrBuffer page = {0};
    FILE *screen = stdout;
    FILE *stream = fopencookie(&page, "w", (cookie_io_functions_t){.write = collect});
    if (!stream)
        jr_fail("out of memory");
    stdout = stream;
    if (versions.count)
        jr_listing_print(lister, &versions);
    else
        puts("None of this function's instructions were counted.");
    stdout = screen;
    fclose(stream);
    jr_buffer_add(&page, "", 1);
    free(versions.bodies);
    return page.bytes;
}
