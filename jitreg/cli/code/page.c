/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A line is: count, share, a star if it is hot, address, gutter, text and note. */
#include "jitreg/cli/code/page.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "jitreg/cli/console/heap.h"

enum {
    SHARE_WIDTH = 7,  /* with the space before it */
    LABEL_WIDTH = 26, /* up to which the figures make room for labels */
    NOTE_COLUMN = 16, /* from the text's start, where notes line up */
    LEAST_TEXT = 20,
};

typedef struct {
    int count;
    int address;
    int margin; /* all that lies left of the gutter */
    size_t text;
} Widths;

void jr_page_add(JrPage *page, JrPageLine line)
{
    JR_COVER(page->lines, page->capacity, page->count);
    page->lines[page->count++] = line;
}

void jr_page_add_arrow(JrPage *page, JrArrow arrow)
{
    JR_COVER(page->arrows, page->arrow_capacity, page->arrow_count);
    page->arrows[page->arrow_count++] = arrow;
}

static bool starts_character(char byte)
{
    return (byte & 0xC0) != 0x80;
}

static size_t characters(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += starts_character(*text);
    return count;
}

static const char *skip(const char *text, size_t count)
{
    while (*text && (!starts_character(*text) || count-- > 0))
        text++;
    return text;
}

void jr_print_cut(const char *text, size_t width)
{
    if (characters(text) <= width)
        fputs(text, stdout);
    else
        printf("%.*s..", (int)(skip(text, MAX(width, 2) - 2) - text), text);
}

static Widths measure(const JrPage *page, size_t gutter)
{
    Widths widths = {.count = strlen("Count"), .address = (int)strlen(page->address_title)};
    size_t label = 0;
    for (const JrPageLine *line = page->lines; line < page->lines + page->count; line++) {
        widths.count = MAX(widths.count, (int)strlen(jr_count(line->count).text));
        widths.address = MAX(widths.address, snprintf(NULL, 0, "%" PRIx64, line->address));
        label = MAX(label, line->label ? characters(line->label) : 0);
    }
    int fixed = SHARE_WIDTH + (int)strlen(" *") + widths.address;
    widths.count = MAX(widths.count, (int)MIN(label, LABEL_WIDTH) - fixed);
    widths.margin = widths.count + fixed;
    size_t used = (size_t)widths.margin + 1 + gutter + 1;
    widths.text = page->width > used + LEAST_TEXT ? page->width - used : LEAST_TEXT;
    return widths;
}

/* The end of a label has the line's number. */
static void print_label(const char *label, size_t width)
{
    size_t size = characters(label);
    if (size > width)
        printf("..%s", skip(label, size - width + 2));
    else
        printf("%s%*s", label, (int)(width - size), "");
}

static void print_margin(const JrPage *page, const Widths *widths, const JrPageLine *line)
{
    if (line->label) {
        print_label(line->label, (size_t)widths->margin);
        return;
    }
    printf("%*s%*s%s", widths->count, line->has_count ? jr_count(line->count).text : "",
           SHARE_WIDTH, line->count ? jr_share(line->count, page->whole).text : "",
           line->is_hot ? " *" : "  ");
    if (line->has_address)
        printf("%*" PRIx64, widths->address, line->address);
    else
        printf("%*s", widths->address, "");
}

/* What goes on below a line. */
static JrGutter gutter_below(JrGutter gutter)
{
    for (char *at = gutter.text; *at; at++)
        *at = strchr("|,+", *at) ? '|' : ' ';
    return gutter;
}

static void print_line(const JrPage *page, const Widths *widths, const JrPageLine *line,
                       JrGutter gutter)
{
    const char *plain = line->style ? jr_style(JR_STYLE_PLAIN) : "";
    const char *style = line->style ? jr_style(line->style) : "";
    size_t drawn = strlen(gutter.text);
    while (!*line->text && drawn && gutter.text[drawn - 1] == ' ')
        drawn--;
    if (line->label && !*line->text && !drawn &&
        characters(line->label) <= (size_t)widths->margin) {
        printf("%s%s%s\n", style, line->label, plain);
        return;
    }
    fputs(style, stdout);
    print_margin(page, widths, line);
    printf("%s %.*s%s%s", plain, (int)drawn, gutter.text, *line->text ? " " : "", style);
    jr_print_cut(line->text, line->may_cut ? widths->text : SIZE_MAX);
    size_t size = characters(line->text);
    size_t note = line->note ? characters(line->note) : 0;
    if (note && size + 2 + note <= widths->text) {
        size_t column = MIN(MAX(size + 2, NOTE_COLUMN), widths->text - note);
        printf("%*s%s", (int)(column - size), "", line->note);
    } else if (note) {
        printf("%s\n%*s %s %s    ", plain, widths->margin, "", gutter_below(gutter).text, style);
        jr_print_cut(line->note, widths->text - 4);
    }
    printf("%s\n", plain);
}

void jr_page_print(JrPage *page)
{
    JrGutter *gutters = jr_arrows_draw(page->arrows, page->arrow_count, page->count);
    Widths widths = measure(page, strlen(gutters[0].text));
    printf("%s%*s%*s  %*s%s\n", jr_style(JR_STYLE_BOLD), widths.count, "Count", SHARE_WIDTH,
           "Share", widths.address, page->address_title, jr_style(JR_STYLE_PLAIN));
    for (size_t i = 0; i < page->count; i++) {
        JrPageLine *line = &page->lines[i];
        print_line(page, &widths, line, gutters[i]);
        free(line->label);
        free(line->text);
        free(line->note);
    }
    free(gutters);
    free(page->lines);
    free(page->arrows);
}
