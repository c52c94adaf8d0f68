/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process's calling-context tree, which the profile and sample modes share. */
#include "jitreg/tool/modes/contexts.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/symbols/functions.h"

JrCallTree contexts;

static UInt max_contexts = 4000000;
static ULong id_base;

Bool contexts_parse_option(const HChar *argument)
{
    return VG_BINT_CLO(argument, "--max-contexts", max_contexts, 1, JR_CONTEXTS_MAX / 2);
}

void contexts_begin(const Output *output, UInt fold_depth)
{
    contexts.allocator = &jr_core_allocator;
    contexts.most = max_contexts;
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
                  max_contexts);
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
        recording_fact(&(JrFields){JR_RECORD_CONTEXT,
                                   3,
                                   {contexts_id(node), contexts_id(about->parent), about->function},
                                   {NULL}});
}

void contexts_end(Output *output)
{
    output->ids = id_base + contexts.count;
}
