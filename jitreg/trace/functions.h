/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The distinct functions of one or more traces. All their texts are escaped, and safe to print. */
#ifndef JITREG_TRACE_FUNCTIONS_H
#define JITREG_TRACE_FUNCTIONS_H

#include "jitreg/base/strings.h"

/* Texts are ids in the table's `texts`; 0 is the empty text. */
typedef struct {
    uint32_t name;
    uint32_t object;
    uint32_t flags; /* JR_FUNCTION_* */
    uint32_t file;
    uint64_t line;
    uint64_t address;
    bool has_namesake; /* another function of its object has its name, and one of them is static */
} JrFunction;

/* Zeros and an allocator make an empty table. Functions are numbered from 1 to `count`. */
typedef struct {
    const JrAllocator *allocator;
    JrStrings texts;
    JrFunction *items;
    size_t count;
    size_t capacity;
    JrMap origins;        /* object and flags, to a small number */
    JrMap static_origins; /* such a number and a file, to another */
    JrMap by_identity;
    JrMap by_name; /* object and name, to the latest function */
    char *scratch;
    size_t scratch_capacity;
    bool failed; /* memory ran out */
} JrFunctions;

/* Escapes and keeps a text. Gives 0 for an empty one, and on failure. */
uint32_t jr_functions_add_text(JrFunctions *functions, const char *text, size_t size);

/* The number of the function with this name, object and flags, and if it is static, this file. The
 * first one added gives the other fields, but loses its source position to a later one that has
 * another; a static one keeps it. 0 on failure. */
uint32_t jr_functions_add(JrFunctions *functions, JrFunction function);

/* A JR_FUNCTION_SYNTHETIC function named `<WORDS NUMBER>`, or `<WORDS>` if `number` is NULL. */
uint32_t jr_functions_add_marker(JrFunctions *functions, const char *words, const uint64_t *number);

static inline const char *jr_functions_text(const JrFunctions *functions, uint32_t id)
{
    return id ? jr_strings_text(&functions->texts, id) : "";
}

static inline const char *jr_function_name(const JrFunctions *functions, uint32_t function)
{
    return jr_functions_text(functions, functions->items[function].name);
}

static inline const char *jr_function_object(const JrFunctions *functions, uint32_t function)
{
    return jr_functions_text(functions, functions->items[function].object);
}

/* Whether a jump from one to the other changes nothing: they are one function, or both are
 * generated code that never got a name. */
bool jr_functions_are_one(const JrFunctions *functions, uint32_t a, uint32_t b);

void jr_functions_free(JrFunctions *functions);

#endif
