/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names for the targets of calls and jumps that did not run. */
#include "jitreg/cli/code/targets.h"

#include "jitreg/cli/console/heap.h"

#define AMBIGUOUS UINT64_MAX

static void note(JrTargets *targets, uint64_t address, uint32_t function)
{
    uint64_t known = jr_map_get(&targets->functions_at, address);
    bool is_generated = targets->functions->items[function].flags & JR_FUNCTION_JIT;
    jr_map_put(&targets->functions_at, &jr_heap, address,
               is_generated || (known && known != function) ? AMBIGUOUS : function);
}

JrTargets jr_targets_find(const JrCode *code, const JrReading *reading)
{
    JrTargets targets = {.functions = &reading->functions, .several = reading->several};
    for (size_t i = 0; i < code->body_count; i++)
        note(&targets, code->bodies[i].start, code->bodies[i].function);
    return targets;
}

void jr_targets_free(JrTargets *targets)
{
    jr_map_free(&targets->functions_at, &jr_heap);
}

uint32_t jr_target_function(const JrTargets *targets, const JrBody *body, uint64_t address)
{
    uint64_t function = jr_map_get(&targets->functions_at, address);
    if (!function || function == AMBIGUOUS)
        return 0;
    const JrFunction *items = targets->functions->items;
    bool is_foreign = targets->several && items[function].object != items[body->function].object;
    return is_foreign ? 0 : (uint32_t)function;
}
