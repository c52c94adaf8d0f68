/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The distinct functions of one or more traces. */
#include "jitreg/trace/functions.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/text.h"
#include "jitreg/trace/format.h"

static uint32_t fail(JrFunctions *functions)
{
    functions->failed = true;
    return 0;
}

uint32_t jr_functions_add_text(JrFunctions *functions, const char *text, size_t size)
{
    if (size == 0)
        return 0;
    const JrAllocator *allocator = functions->allocator;
    if (!JR_RESERVE(allocator, functions->scratch, functions->scratch_capacity, 4 * size + 1))
        return fail(functions);
    size = jr_text_escape(functions->scratch, text, size);
    uint32_t id = jr_strings_add(&functions->texts, allocator, functions->scratch, size);
    return id ? id : fail(functions);
}

/* A number for the pair that no other in either map of origins has. Gives 0 on failure. */
static uint64_t number_pair(JrFunctions *functions, JrMap *map, uint64_t high, uint32_t low)
{
    uint64_t known = jr_map_get(map, high << 32 | low);
    if (known)
        return known;
    uint64_t number = functions->origins.count + functions->static_origins.count + 1;
    return jr_map_put(map, functions->allocator, high << 32 | low, number) ? number : 0;
}

static bool mark_namesakes(JrFunctions *functions, size_t number)
{
    JrFunction *function = &functions->items[number];
    function->has_namesake = false;
    if (function->flags & ~(uint32_t)JR_FUNCTION_STATIC)
        return true;
    uint64_t key = (uint64_t)function->object << 32 | function->name;
    uint64_t other = jr_map_get(&functions->by_name, key);
    if (other)
        function->has_namesake = functions->items[other].has_namesake = true;
    return jr_map_put(&functions->by_name, functions->allocator, key, number);
}

uint32_t jr_functions_add(JrFunctions *functions, JrFunction function)
{
    const JrAllocator *allocator = functions->allocator;
    bool is_static = function.flags & JR_FUNCTION_STATIC;
    uint64_t origin = number_pair(functions, &functions->origins, function.object, function.flags);
    if (origin && is_static)
        origin = number_pair(functions, &functions->static_origins, origin, function.file);
    if (!origin)
        return fail(functions);
    uint64_t identity = origin << 32 | function.name;
    uint64_t known = jr_map_get(&functions->by_identity, identity);
    if (known) {
        JrFunction *first = &functions->items[known];
        if (!is_static && function.file &&
            (function.file != first->file || function.line != first->line))
            first->line = first->file = 0;
        return (uint32_t)known;
    }
    size_t number = functions->count + 1;
    if (number >= INT32_MAX ||
        !JR_RESERVE(allocator, functions->items, functions->capacity, number + 1) ||
        !jr_map_put(&functions->by_identity, allocator, identity, number))
        return fail(functions);
    functions->items[number] = function;
    functions->count = number;
    return mark_namesakes(functions, number) ? (uint32_t)number : fail(functions);
}

uint32_t jr_functions_add_marker(JrFunctions *functions, const char *words, const uint64_t *number)
{
    enum {
        WORDS_MAX = 40,
        DIGITS_MAX = 20
    };
    char text[WORDS_MAX + DIGITS_MAX + sizeof "< >"];
    char *end = text + sizeof text;
    char *start = end;
    *--start = '>';
    if (number) {
        uint64_t rest = *number;
        do
            *--start = (char)('0' + rest % 10);
        while (rest /= 10);
        *--start = ' ';
    }
    size_t size = jr_text_cut(words, jr_length(words), WORDS_MAX);
    start -= size;
    jr_copy(start, words, size);
    *--start = '<';
    uint32_t name = jr_functions_add_text(functions, start, (size_t)(end - start));
    return jr_functions_add(functions, (JrFunction){.name = name, .flags = JR_FUNCTION_SYNTHETIC});
}

bool jr_functions_are_one(const JrFunctions *functions, uint32_t a, uint32_t b)
{
    const uint32_t nameless = JR_FUNCTION_JIT | JR_FUNCTION_UNNAMED;
    return a && b &&
           (a == b ||
            (functions->items[a].flags & functions->items[b].flags & nameless) == nameless);
}

void jr_functions_free(JrFunctions *functions)
{
    const JrAllocator *allocator = functions->allocator;
    jr_strings_free(&functions->texts, allocator);
    jr_map_free(&functions->origins, allocator);
    jr_map_free(&functions->static_origins, allocator);
    jr_map_free(&functions->by_identity, allocator);
    jr_map_free(&functions->by_name, allocator);
    jr_free(allocator, functions->items);
    jr_free(allocator, functions->scratch);
    *functions = (JrFunctions){.allocator = allocator};
}
