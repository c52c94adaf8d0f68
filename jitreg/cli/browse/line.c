/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One line of the screen. */
#include "jitreg/cli/browse/line.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "jitreg/base/text.h"
#include "jitreg/cli/console/heap.h"

/* What stands for one character of a text. */
typedef struct {
    wchar_t shown[4 * 4 + 1];
    size_t size; /* in the text */
    unsigned width;
} Look;

/* Invisible ones, and those that would reorder or break the rest of the line. */
static bool is_deceptive(uint32_t c)
{
    return c == 0x61c || (c >= 0x200b && c <= 0x200f) || (c >= 0x2028 && c <= 0x202e) ||
           (c >= 0x2060 && c <= 0x206f) || c == 0xfeff;
}

static Look look_of(const char *text, size_t size)
{
    uint32_t c = 0;
    Look look = {.size = jr_utf8_decode(text, size, &c)};
    char encoded[MB_LEN_MAX];
    int width = look.size && c && !is_deceptive(c) ? wcwidth((wchar_t)c) : -1;
    if (width >= 0 && (c < 0x80 || wcrtomb(encoded, (wchar_t)c, &(mbstate_t){0}) != (size_t)-1)) {
        look.shown[0] = (wchar_t)c;
        look.width = (unsigned)width;
        return look;
    }
    look.size += !look.size;
    for (size_t i = 0; i < look.size; i++, look.width += 4)
        swprintf(look.shown + look.width, 5, L"\\x%02x", (unsigned char)text[i]);
    return look;
}

size_t jr_line_measure(const char *text)
{
    size_t width = 0;
    for (size_t size = strlen(text), done = 0; done < size;) {
        Look look = look_of(text + done, size - done);
        width += look.width;
        done += look.size;
    }
    return width;
}

size_t jr_line_fill(JrLine *line, const char *text, size_t size, JrStyle style)
{
    size_t done = 0;
    while (done < size) {
        Look look = look_of(text + done, size - done);
        if (look.width > line->room)
            break;
        for (const wchar_t *c = look.shown; *c; c++) {
            JR_COVER(line->glyphs, line->capacity, line->count);
            line->glyphs[line->count++] = (JrGlyph){*c, style};
        }
        line->room -= look.width;
        done += look.size;
    }
    return done;
}

void jr_line_add(JrLine *line, const char *text, JrStyle style)
{
    unsigned dots = line->room > 2 && jr_line_measure(text) > line->room ? 2 : 0;
    line->room -= dots;
    jr_line_fill(line, text, strlen(text), style);
    line->room += dots;
    jr_line_fill(line, "..", dots, style);
    if (dots)
        jr_line_add_spaces(line, line->room);
}

void jr_line_add_spaces(JrLine *line, size_t count)
{
    for (; count && line->room; count--)
        jr_line_fill(line, " ", 1, JR_STYLE_PLAIN);
}
