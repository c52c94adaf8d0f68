/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The patterns that select functions and objects. */
#include "jitreg/base/glob.h"

#include <stddef.h>

static const char *glob_next_character(const char *text)
{
    do
        text++;
    while ((*text & 0xC0) == 0x80);
    return text;
}

/* The match may end at the text's end or just before a `stop` character. */
static bool glob_match_until(const char *pattern, const char *text, char stop)
{
    const char *after_star = NULL;
    const char *star_end = NULL;
    for (;;) {
        bool quoted = pattern[0] == '\\' && (pattern[1] == '*' || pattern[1] == '?');
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (!*pattern && (!*text || *text == stop)) {
            return true;
        } else if (*pattern == '?' && *text) {
            pattern++;
            text = glob_next_character(text);
        } else if (*text && pattern[quoted] == *text) {
            pattern += 1 + quoted;
            text++;
        } else if (after_star && *star_end) {
            pattern = after_star;
            text = star_end = glob_next_character(star_end);
        } else {
            return false;
        }
    }
}

bool jr_glob_match(const char *pattern, const char *text)
{
    return glob_match_until(pattern, text, '\0');
}

bool jr_glob_match_function(const char *pattern, const char *name)
{
    return glob_match_until(pattern, name, '(');
}
