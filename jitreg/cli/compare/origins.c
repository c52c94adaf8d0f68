/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each runtime's form of name has a function that takes it apart, in place. */
#include "jitreg/cli/compare/origins.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/base/bytes.h"
#include "jitreg/base/glob.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/reading/tiers.h"

#define DIGITS "0123456789"

static void erase(char *start, size_t size)
{
    memmove(start, start + size, strlen(start + size) + 1);
}

/* Cuts the separator and a number off the end, and gives the number; 0 if it ends otherwise. */
static uint64_t cut_number(char *text, char separator)
{
    char *last = strrchr(text, separator);
    if (!last || !last[1] || last[1 + strspn(last + 1, DIGITS)])
        return 0;
    *last = '\0';
    return strtoull(last + 1, NULL, 10);
}

static void cut_path(JrOrigin *origin, char *separator)
{
    if (!separator)
        return;
    origin->path = jr_format("%s", separator + 1);
    *separator = '\0';
}

/* "JS:get size /src/my lib.js:3:15". Both the name and the path may have spaces. */
static void split_v8(JrOrigin *origin)
{
    char *stem = origin->stem;
    uint64_t last = cut_number(stem, ':');
    uint64_t before = cut_number(stem, ':');
    origin->line = before ? before : last;
    origin->column = before ? last : 0;
    char *space = strstr(stem, " file:/");
    space = space ? space : strstr(stem, " /");
    cut_path(origin, space ? space : strrchr(stem, ' '));
}

/* Before Node 18, the tag too changes with the tier. */
static void split_older_v8(JrOrigin *origin)
{
    char *stem = jr_format("JS%s", strchr(origin->stem, ':'));
    free(origin->stem);
    origin->stem = stem;
    split_v8(origin);
}

/* "TRACE_3 main.lua:12" */
static void split_luajit(JrOrigin *origin)
{
    char *number = origin->stem + strlen("TRACE_");
    erase(number, strspn(number, DIGITS));
    origin->line = cut_number(number, ':');
    cut_path(origin, strchr(number, ' '));
}

/* "TRACE-3$build$12", or "TRACE-3$/src/main.php$12" outside a function */
static void split_php(JrOrigin *origin)
{
    char *number = origin->stem + strlen("TRACE-");
    erase(number, strspn(number, DIGITS));
    origin->line = cut_number(number, '$');
    cut_path(origin, strstr(number, "$/"));
}

/* "JIT$/src/main.php" */
static void split_php_script(JrOrigin *origin)
{
    cut_path(origin, strchr(origin->stem, '$'));
}

/* "parse main.py:12 [loop 3, bridge 1]" */
static void split_pypy(JrOrigin *origin)
{
    strstr(origin->stem, " [loop ")[0] = '\0';
    origin->line = cut_number(origin->stem, ':');
    cut_path(origin, origin->line ? strchr(origin->stem, ' ') : NULL);
}

/* "py::Parser.parse:/src/main.py" */
static void split_cpython(JrOrigin *origin)
{
    cut_path(origin, strchr(origin->stem + strlen("py::"), ':'));
}

/* "[JIT] parse@/src/main.rb:12" */
static void split_ruby(JrOrigin *origin)
{
    origin->line = cut_number(origin->stem, ':');
    cut_path(origin, strchr(origin->stem, '@'));
}

/* "julia_parse_1234" */
static void split_julia(JrOrigin *origin)
{
    origin->line = cut_number(origin->stem, '_');
}

/* "Main$$Lambda$14/0x0000000800c01234.apply(Object)", also with a dot for the slash */
static void split_hidden_class(JrOrigin *origin)
{
    char *stem = origin->stem;
    char *slash = strstr(stem, "/0x");
    char *start = slash ? slash : strstr(stem, ".0x");
    char *end = NULL;
    origin->line = strtoull(start + 1, &end, 16);
    while (start > stem && isdigit((unsigned char)start[-1]))
        start--;
    erase(start, (size_t)(end - start));
}

/* The first that fits counts. */
static const struct {
    const char *glob;
    void (*split)(JrOrigin *origin);
} forms[] = {
    {"JS:*", split_v8},
    {"Script:*", split_v8},
    {"Eval:*", split_v8},
    {"LazyCompile:*", split_older_v8},
    {"Function:*", split_older_v8},
    {"TRACE_*", split_luajit},
    {"TRACE-*", split_php},
    {"JIT$/*", split_php_script},
    {"* [loop *]", split_pypy},
    {"py::*", split_cpython},
    {"[JIT] *@*", split_ruby},
    {"julia_*", split_julia},
    {"jfptr_*", split_julia},
    {"*$*/0x0*.*(*", split_hidden_class},
    {"*$*.0x0*.*(*", split_hidden_class},
};

JrOrigin jr_origin_of(const char *name)
{
    JrOrigin origin = {.stem = jr_name_without_tier(name)};
    for (size_t i = 0; i < JR_COUNT(forms); i++) {
        if (jr_glob_match(forms[i].glob, origin.stem)) {
            forms[i].split(&origin);
            break;
        }
    }
    origin.path = origin.path ? origin.path : jr_format("%s", "");
    return origin;
}

void jr_origin_free(JrOrigin *origin)
{
    free(origin->stem);
    free(origin->path);
}
