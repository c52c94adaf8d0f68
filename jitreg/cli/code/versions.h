/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The bodies that are one function: its compilations in each tier, or its parts. */
#ifndef JITREG_CLI_CODE_VERSIONS_H
#define JITREG_CLI_CODE_VERSIONS_H

#include "jitreg/cli/reading/code.h"
#include "jitreg/cli/reading/tiers.h"

typedef struct {
    const JrBody **bodies; /* in the order in which they first ran */
    size_t count;
    size_t capacity;
    uint64_t self;
    uint32_t function; /* one that is named without a tier */
} JrVersions;

typedef struct {
    JrVersions *items; /* hottest first */
    size_t count;
    size_t capacity;
} JrVersionsList;

/* Of the selected bodies. Adds to `functions`. */
JrVersionsList jr_versions_find(const JrCode *code, JrFunctions *functions);
void jr_versions_free(JrVersionsList *list);

/* Unknown for ordinary code. */
JrTier jr_body_tier(const JrFunctions *functions, const JrBody *body);

/* A text: the name of generated code without its tier, and any other name as it is. */
uint32_t jr_body_plain_name(JrFunctions *functions, const JrBody *body);

static inline bool jr_body_is_generated(const JrFunctions *functions, const JrBody *body)
{
    return functions->items[body->function].flags & JR_FUNCTION_JIT;
}

#endif
