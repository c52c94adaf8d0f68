/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process's calling-context tree, which the profile and sample modes share. */
#include "jitreg/tool/modes/contexts.h"

#include "pub_tool_libcprint.h"

#include "jitreg/core/glue.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/symbols/functions.h"

JrCallTree contexts;

static ULong id_base;

void contexts_begin(const Output *output, UInt fold_depth)
{
    contexts.allocator = &jr_core_allocator;
    contexts.most = options.max_contexts;
    contexts.fold_depth = fold_depth;
    contexts.overflow = functions_find("<too many contexts>", 0, JR_FUNCTION_SYNTHETIC, 0);
    jr_call_tree_clear(&contexts);
    id_base = output->ids;
}

UInt contexts_child(UInt parent, UInt function)
{
    bool was_full = contexts.is_full;
    /* Growing may take milliseconds, which are not the guest's. */
    bool was_running = contexts.count + 2 >= contexts.node_capacity && clock_hold();
    UInt node = jr_call_tree_child(&contexts, parent, function);
    if (was_running)
        clock_release();
    if (contexts.is_full && !was_full)
        VG_(umsg)("Warning: further calling contexts go to <too many contexts>; "
                  "--max-contexts=%u.\n",
                  options.max_contexts);
    return node;
}

ULong contexts_id(UInt node)
{
    return contexts.nodes[node].parent ? id_base + node : 0;
}

void contexts_write(UInt node)
{
    const JrCallNode *about = &contexts.nodes[node];
    if (about->parent)
        recording_note(&(JrFields){JR_RECORD_CONTEXT,
                                   3,
                                   {contexts_id(node), contexts_id(about->parent), about->function},
                                   {NULL}});
}

void contexts_end(Output *output)
{
    output->ids = id_base + contexts.count;
}
