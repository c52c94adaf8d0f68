/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A growing list of strings. */
#include "jitreg/cli/setup/list.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/console/buffer.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/runtimes/runtimes.h"

void jr_list_add(JrList *words, const char *format, ...)
{
    JR_COVER(words->at, words->capacity, words->count + 1);
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&words->at[words->count++], format, arguments) < 0)
        jr_fail("out of memory");
    va_end(arguments);
}

void jr_list_add_all(JrList *words, char *const *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        jr_list_add(words, "%s", from[i]);
}

void jr_list_split(JrList *words, const char *text)
{
    static const char space[] = " \t\r\n";
    while (text && *(text += strspn(text, space))) {
        size_t size = strcspn(text, space);
        jr_list_add(words, "%.*s", (int)size, text);
        text += size;
    }
}

bool jr_list_match(const JrList *words, const char *globs)
{
    for (size_t i = 0; i < words->count; i++) {
        if (jr_runtimes_match(globs, words->at[i]))
            return true;
    }
    return false;
}

static void add_quoted(JrBuffer *text, const char *word)
{
    const char *rest = word;
    while (isalnum((unsigned char)*rest) || (*rest && strchr("%+,-./:=@_", *rest)))
        rest++;
    if (*word && !*rest) {
        jr_buffer_text(text, word);
        return;
    }
    const char *equals = memchr(word, '=', (size_t)(rest - word));
    size_t plain = equals ? (size_t)(equals + 1 - word) : 0;
    jr_buffer_add(text, word, plain);
    jr_buffer_text(text, "'");
    for (const char *c = word + plain; *c; c++)
        jr_buffer_add(text, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
    jr_buffer_text(text, "'");
}

char *jr_list_for_shell(const JrList *words)
{
    JrBuffer text = {0};
    for (size_t i = 0; i < words->count; i++) {
        jr_buffer_text(&text, i ? " " : "");
        add_quoted(&text, words->at[i]);
    }
    jr_buffer_add(&text, "", 1);
    return text.bytes;
}

void jr_list_free(JrList *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->at[i]);
    free((void *)words->at);
    *words = (JrList){0};
}
