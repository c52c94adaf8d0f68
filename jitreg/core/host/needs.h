/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the running tool has said of itself through pub_tool_jit.h. All is false by default. */
#ifndef JITREG_CORE_HOST_NEEDS_H
#define JITREG_CORE_HOST_NEEDS_H

#include <stdbool.h>

typedef struct {
    bool takes_tracing_requests;
    bool has_shadow_stack;
    bool has_repeatable_translations; /* may be said as late as post_clo_init */
} JrToolNeeds;

/* Final once the tool's pre_clo_init has run. */
JrToolNeeds jr_tool_needs(void);

#endif
