/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One line of the screen: characters that the terminal can show, with their styles. The locale
 * (LC_CTYPE) says which those are, and how wide. Any other is shown as \xHH for each byte. */
#ifndef JITREG_CLI_BROWSE_LINE_H
#define JITREG_CLI_BROWSE_LINE_H

#include <stddef.h>

#include "jitreg/cli/console/terminal.h"

typedef struct {
    wchar_t character;
    JrStyle style;
} JrGlyph;

/* Start with `room`, and zeros. `glyphs` is to be freed. */
typedef struct {
    unsigned room; /* columns that are still free */
    bool is_reversed;
    JrGlyph *glyphs;
    size_t count;
    size_t capacity;
} JrLine;

/* Texts are UTF-8. */
size_t jr_line_measure(const char *text);

/* Adds as much of the first `size` bytes as fits, and gives how many bytes that was. */
size_t jr_line_fill(JrLine *line, const char *text, size_t size, JrStyle style);

/* Adds a text, with ".." for an end that does not fit. */
void jr_line_add(JrLine *line, const char *text, JrStyle style);

void jr_line_add_spaces(JrLine *line, size_t count);

#endif
