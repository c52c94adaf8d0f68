/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each step edits a name in place, never makes it longer, and leaves alone what it does not know.
 */
#include "jitreg/cli/console/shorten.h"

#include <ctype.h>
#include <locale.h>
#include <stdbool.h>
#include <string.h>
#include <wchar.h>

#include "jitreg/base/bytes.h"
#include "jitreg/base/text.h"
#include "jitreg/cli/console/heap.h"

#define GAP ".."
#define GAP_SIZE (sizeof GAP - 1)

static size_t character_width(uint32_t code_point)
{
    static locale_t unicode;
    if (code_point < 0x80)
        return 1;
    unicode = unicode ? unicode : newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(unicode);
    int width = wcwidth((wchar_t)code_point);
    uselocale(before);
    return width < 0 ? 1 : (size_t)width;
}

/* Steps over one character, and gives its width. */
static size_t advance(const char **text)
{
    uint32_t code_point = 0;
    size_t size = **text & 0x80 ? jr_utf8_decode(*text, strnlen(*text, 4), &code_point) : 1;
    *text += size ? size : 1;
    return size ? character_width(code_point) : 1;
}

size_t jr_text_width(const char *text)
{
    size_t width = 0;
    while (*text)
        width += advance(&text);
    return width;
}

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (c & 0x80);
}

static bool ends_with(const char *start, const char *end, const char *ending)
{
    size_t size = strlen(ending);
    return (size_t)(end - start) >= size && memcmp(end - size, ending, size) == 0;
}

static void erase(char *from, const char *to)
{
    memmove(from, to, strlen(to) + 1);
}

static void erase_all(char *name, const char *part)
{
    size_t size = strlen(part);
    char *to = name;
    for (const char *from = name; *from;) {
        if (strncmp(from, part, size) == 0)
            from += size;
        else
            *to++ = *from++;
    }
    *to = '\0';
}

/* The bracket that closes the one at `at`, or the end of a name that was cut off. */
static const char *find_closing(const char *at, char open, char close)
{
    for (size_t depth = 0; *at; at++) {
        depth += *at == open;
        if (*at == close && !(close == '>' && at[-1] == '-') && --depth == 0)
            break;
    }
    return at;
}

/* Only brackets that cling to a name count, which spares "thread 2 (worker)" and "A.<init>". */
static void empty_brackets(char *name, char open, char close)
{
    char *to = name;
    for (const char *from = name; *from;) {
        bool clings = *from == open && to > name && !ends_with(name, to, "operator") &&
                      (open == '<' ? is_word(to[-1]) : to[-1] != ' ' && to[-1] != ':');
        const char *end = clings ? find_closing(from, open, close) : from + 1;
        if ((size_t)(end - from) > 1 + GAP_SIZE) {
            *to++ = open;
            to = mempcpy(to, GAP, GAP_SIZE);
            from = end;
        }
        while (from < end)
            *to++ = *from++;
    }
    *to = '\0';
}

static void drop_noise(char *name)
{
    erase_all(name, "(anonymous namespace)::");
    erase_all(name, "[abi:cxx11]");
}

static void drop_template_arguments(char *name)
{
    empty_brackets(name, '<', '>');
}

static void drop_parameters(char *name)
{
    empty_brackets(name, '(', ')');
}

static void drop_return_type(char *name)
{
    char *start = name;
    char *at = name;
    for (; *at && *at != '(' && !ends_with(name, at, "operator"); at++) {
        bool is_tag = *at == ':' && at[1] != ':' && !ends_with(name, at, ":");
        if (is_tag || *at == '/' || (*at == '<' && at == start) || ends_with(name, at, "thunk"))
            return;
        start = *at == ' ' ? at + 1 : start;
    }
    if (*at && at > start)
        erase(name, start);
}

/* Keeps the class, or else the innermost namespace if that says anything. */
static void drop_namespaces(char *name)
{
    char *starts[2] = {name, name};
    for (char *at = name; is_word(*at) || (*at && strchr("<.>~", *at)); at++) {
        if (at[1] != ':' || at[2] != ':')
            continue;
        at += 2;
        starts[0] = starts[1];
        starts[1] = at + 1;
    }
    erase(name, starts[ends_with(starts[0], starts[1], "internal::")]);
}

/* As in "java.util.HashMap.get": parts in lower case, before a class that has a member. */
static void drop_packages(char *name)
{
    char *at = name;
    while (islower((unsigned char)*at)) {
        while (is_word(*at))
            at++;
        if (*at++ != '.')
            return;
    }
    if (isupper((unsigned char)*at) && at[strcspn(at, ". (")] == '.')
        erase(name, at);
}

/* Of the last path in the name, keeps the file and `kept` directories. */
static void drop_directories(char *name, unsigned kept)
{
    char *slash = strrchr(name, '/');
    if (!slash || !slash[1] || ends_with(name, slash, "operator"))
        return;
    char *start = strstr(name, " /"); /* an absolute path may hold spaces */
    start = *name == '/' ? name : start ? start + 1 : NULL;
    if (!start) {
        for (start = slash; start > name && !strchr(" (", start[-1]);)
            start--;
        /* After "py::f:" a path begins, but "node:" and "file:" are parts of one. */
        char *colon = memrchr(start, ':', strcspn(start, "/"));
        start = colon && colon != strchr(start, ':') ? colon + 1 : start;
    }
    size_t file_size = strcspn(slash, " ()");
    bool is_path = *start == '/' || memchr(slash, ':', file_size) ||
                   (memchr(slash, '.', file_size) && !isdigit((unsigned char)slash[1]));
    for (; slash && kept; kept--)
        slash = memrchr(start, '/', (size_t)(slash - start));
    if (is_path && slash && slash > start)
        erase(start, slash + 1);
}

static void drop_outer_directories(char *name)
{
    drop_directories(name, 1);
}

static void drop_all_directories(char *name)
{
    drop_directories(name, 0);
}

static void drop_empty_brackets(char *name)
{
    char *clone = strstr(name, " [clone .");
    if (clone)
        *clone = '\0';
    char *end = strchr(name, '\0');
    if (ends_with(name, end, ") const"))
        end[-(int)strlen(" const")] = '\0';
    erase_all(name, "<" GAP ">");
    erase_all(name, "(" GAP ")");
}

/* The colon before the digits that end at `end`, or NULL. */
static char *find_number(const char *name, char *end)
{
    char *at = end;
    while (at > name && isdigit((unsigned char)at[-1]))
        at--;
    return at < end && at > name && at[-1] == ':' ? at - 1 : NULL;
}

static void drop_column(char *name)
{
    char *column = find_number(name, strchr(name, '\0'));
    if (column && find_number(name, column))
        *column = '\0';
}

/* "JS:*fib a.js:1". An anonymous function, "JS:* a.js:1", and "TRACE_1 a.lua:2" need theirs. */
static void drop_place(char *name)
{
    char *space = strrchr(name, ' ');
    if (space && space > name && is_word(space[-1]) && memchr(name, ':', (size_t)(space - name)) &&
        find_number(name, strchr(name, '\0')))
        *space = '\0';
}

static void drop_middle(char *name, size_t width)
{
    size_t gap = width > 2 * GAP_SIZE ? GAP_SIZE : 0;
    size_t tail = gap ? (width - gap) / 2 : 0;
    size_t left = jr_text_width(name);
    const char *head_end = name;
    for (size_t used = 0;;) {
        const char *next = head_end;
        size_t size = advance(&next);
        if ((used += size) > width - gap - tail)
            break;
        left -= size;
        head_end = next;
    }
    const char *rest = head_end;
    while (*rest && (left > tail || !gap))
        left -= advance(&rest);
    /* What goes is wider than the gap, so it has at least as many bytes. */
    erase(mempcpy(name + (head_end - name), GAP, gap), rest);
}

static void (*const steps[])(char *name) = {
    drop_noise,
    drop_outer_directories,
    drop_template_arguments,
    drop_return_type,
    drop_namespaces,
    drop_packages,
    drop_parameters,
    drop_all_directories,
    drop_column,
    drop_empty_brackets,
    drop_place,
};

char *jr_shorten(const char *name, size_t width)
{
    char *text = jr_format("%s", name);
    for (size_t i = 0; i < JR_COUNT(steps) && jr_text_width(text) > width; i++)
        steps[i](text);
    if (!*text) /* it was nothing but what the steps drop */
        memcpy(text, name, strlen(name) + 1);
    if (jr_text_width(text) > width)
        drop_middle(text, width);
    return text;
}

char *jr_telling_part(const char *name)
{
    char *text = jr_format("%s", name);
    for (size_t i = 0; steps[i] != drop_column; i++)
        steps[i](text);
    if (!*text)
        memcpy(text, name, strlen(name) + 1);
    return text;
}
