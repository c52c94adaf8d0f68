/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeping what the tool says of itself. */
#include "jitreg/core/host/needs.h"

#include "jitreg/core/pub_tool_jit.h"

static JrToolNeeds needs;

JrToolNeeds jr_tool_needs(void)
{
    return needs;
}

void VG_(jit_needs_tracing_requests)(void)
{
    needs.takes_tracing_requests = true;
}

void VG_(jit_has_shadow_stack)(void)
{
    needs.has_shadow_stack = true;
}

void VG_(jit_has_repeatable_translations)(void)
{
    needs.has_repeatable_translations = true;
}
