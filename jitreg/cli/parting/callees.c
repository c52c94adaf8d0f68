/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/cli/parting/callees.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/compare/origins.h"
#include "jitreg/cli/console/heap.h"

#define SEVERAL UINT64_MAX

static void add(JrCallees *callees, JrFunctions *functions, uint32_t function, bool is_new)
{
    JrOrigin origin = jr_origin_of(jr_function_name(functions, function));
    char *text = jr_format("%s %s:%" PRIu64 ":%" PRIu64, origin.stem, basename(origin.path),
                           origin.line, origin.column);
    uint32_t stem = jr_functions_add_text(functions, origin.stem, strlen(origin.stem));
    uint32_t identity = jr_functions_add_text(functions, text, strlen(text));
    free(text);
    jr_origin_free(&origin);
    if (!stem)
        return;
    uint64_t known = jr_map_get(&callees->only[is_new], stem);
    jr_map_put(&callees->only[is_new], &jr_heap, stem,
               known && known != identity ? SEVERAL : identity);
    jr_map_put(&callees->stems, &jr_heap, function, stem);
    jr_map_put(&callees->identities, &jr_heap, function, identity);
}

void jr_callees_add(JrCallees *callees, const JrTrace *trace, bool is_new)
{
    for (size_t i = 0; i < trace->by_id.capacity; i++) {
        uint32_t function = (uint32_t)trace->by_id.slots[i].value;
        if (function && trace->functions->items[function].flags == JR_FUNCTION_JIT)
            add(callees, trace->functions, function, is_new);
    }
}

bool jr_callees_match(const JrCallees *callees, const JrFunctions *functions, uint32_t old,
                      uint32_t new)
{
    if (functions->items[old].name == functions->items[new].name ||
        jr_functions_are_one(functions, old, new))
        return true;
    uint64_t stem = jr_map_get(&callees->stems, old);
    if (!stem || stem != jr_map_get(&callees->stems, new))
        return false;
    return jr_map_get(&callees->identities, old) == jr_map_get(&callees->identities, new) ||
           (jr_map_get(&callees->only[false], stem) != SEVERAL &&
            jr_map_get(&callees->only[true], stem) != SEVERAL);
}

void jr_callees_free(JrCallees *callees)
{
    jr_map_free(&callees->stems, &jr_heap);
    jr_map_free(&callees->identities, &jr_heap);
    jr_map_free(&callees->only[false], &jr_heap);
    jr_map_free(&callees->only[true], &jr_heap);
}
