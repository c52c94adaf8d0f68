/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Matching what the user searches for. */
#include "jitreg/cli/browse/search.h"

#include <stdlib.h>

#include "jitreg/base/glob.h"

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

JrSearch jr_search_new(const char *typed, const JrFunctions *functions)
{
    /* A backslash at the end would make the closing star literal. */
    bool ends_in_backslash = *typed && typed[strlen(typed) - 1] == '\\';
    JrSearch search = {jr_format("*%.*s*", (int)strlen(typed) - ends_in_backslash, typed),
                       .ignores_case = true};
    for (; *typed; typed++)
        search.ignores_case &= !is_capital(*typed);
    search.functions = functions;
    search.verdicts = jr_alloc(&jr_heap, functions->count + 1, 1);
    return search;
}

void jr_search_free(JrSearch *search)
{
    free(search->glob);
    free(search->text.bytes);
    free(search->verdicts);
}

bool jr_search_text(JrSearch *search, const char *text, size_t size)
{
    char *copy = jr_buffer_room(&search->text, size + 1);
    for (size_t i = 0; i < size; i++)
        copy[i] = (char)(search->ignores_case && is_capital(text[i]) ? text[i] | 0x20 : text[i]);
    copy[size] = '\0';
    return jr_glob_match(search->glob, copy);
}

bool jr_search_function(JrSearch *search, uint32_t function)
{
    if (!search->verdicts[function]) {
        const JrFunctions *functions = search->functions;
        const char *texts[] = {
            jr_function_name(functions, function),
            basename(jr_function_object(functions, function)),
            basename(jr_functions_text(functions, functions->items[function].file))};
        bool matches = false;
        for (size_t i = 0; i < JR_COUNT(texts) && !matches; i++)
            matches = jr_search_text(search, texts[i], strlen(texts[i]));
        search->verdicts[function] = 1 + matches;
    }
    return search->verdicts[function] > 1;
}
