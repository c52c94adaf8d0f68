/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The bodies that are one function. */
#include "jitreg/cli/code/versions.h"

#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/reading/totals.h"

JrTier jr_body_tier(const JrFunctions *functions, const JrBody *body)
{
    return jr_body_is_generated(functions, body)
               ? jr_tier_of(jr_function_name(functions, body->function))
               : (JrTier){0};
}

uint32_t jr_body_plain_name(JrFunctions *functions, const JrBody *body)
{
    if (!jr_body_tier(functions, body).mark_size)
        return functions->items[body->function].name;
    char *name = jr_name_without_tier(jr_function_name(functions, body->function));
    uint32_t text = jr_functions_add_text(functions, name, strlen(name));
    free(name);
    return text;
}

static int compare(const void *first, const void *second, void *functions)
{
    const JrVersions *a = first;
    const JrVersions *b = second;
    int order = jr_descending(a->self, b->self);
    return order ? order : jr_compare_functions(functions, a->function, b->function);
}

JrVersionsList jr_versions_find(const JrCode *code, JrFunctions *functions)
{
    JrVersionsList list = {0};
    JrMap places = {0}; /* a function, to its index plus one */
    JR_COVER(list.items, list.capacity, 0);
    for (const JrBody *body = code->bodies; body < code->bodies + code->body_count; body++) {
        if (!body->is_selected)
            continue;
        JrFunction plain = functions->items[body->function];
        plain.name = jr_body_plain_name(functions, body);
        uint32_t function = plain.name == functions->items[body->function].name
                                ? body->function
                                : jr_functions_add(functions, plain);
        uint64_t place = jr_map_get(&places, function);
        if (!place) {
            JR_COVER(list.items, list.capacity, list.count);
            place = ++list.count;
            jr_map_put(&places, &jr_heap, function, place);
        }
        JrVersions *versions = &list.items[place - 1];
        JR_COVER(versions->bodies, versions->capacity, versions->count);
        versions->bodies[versions->count++] = body;
        versions->self += body->self;
        versions->function = function;
    }
    jr_map_free(&places, &jr_heap);
    qsort_r(list.items, list.count, sizeof *list.items, compare, functions);
    return list;
}

void jr_versions_free(JrVersionsList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].bodies);
    free(list->items);
}
