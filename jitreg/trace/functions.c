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

uint32_t jr_functions_add(JrFunctions *functions, JrFunction function)
{
    const JrAllocator *allocator = functions->allocator;
    uint64_t origin_key = (uint64_t)function.object << 32 | function.flags;
    uint64_t origin = jr_map_get(&functions->origins, origin_key);
    if (!origin) {
        origin = functions->origins.count + 1;
        if (!jr_map_put(&functions->origins, allocator, origin_key, origin))
            return fail(functions);
    }
    uint64_t identity = origin << 32 | function.name;
    uint64_t known = jr_map_get(&functions->by_identity, identity);
    if (known) {
        JrFunction *first = &functions->items[known];
        if (function.file && (function.file != first->file || function.line != first->line))
            first->line = first->file = 0;
        return (uint32_t)known;
    }
    size_t number = functions->count + 1;
    if (number >= UINT32_MAX ||
        !JR_RESERVE(allocator, functions->items, functions->capacity, number + 1) ||
        !jr_map_put(&functions->by_identity, allocator, identity, number))
        return fail(functions);
    functions->items[number] = function;
    functions->count = number;
    return (uint32_t)number;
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

void jr_functions_free(JrFunctions *functions)
{
    const JrAllocator *allocator = functions->allocator;
    jr_strings_free(&functions->texts, allocator);
    jr_map_free(&functions->origins, allocator);
    jr_map_free(&functions->by_identity, allocator);
    jr_free(allocator, functions->items);
    jr_free(allocator, functions->scratch);
    *functions = (JrFunctions){.allocator = allocator};
}
