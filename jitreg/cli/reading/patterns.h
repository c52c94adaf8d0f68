/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A list of globs, matched against each function at most once. */
#ifndef JITREG_CLI_READING_PATTERNS_H
#define JITREG_CLI_READING_PATTERNS_H

#include "jitreg/cli/options/options.h"
#include "jitreg/trace/functions.h"

/* Start with zeros, the globs and the functions. */
typedef struct {
    JrWords globs;
    const JrFunctions *functions;
    bool any_tier;     /* generated code also matches by the name that all its tiers share */
    uint8_t *verdicts; /* by function: 0 before it is tried, then 1 plus whether it matches */
    size_t capacity;
} JrPatterns;

bool jr_patterns_try(JrPatterns *patterns, uint32_t function);

static inline bool jr_patterns_match(JrPatterns *patterns, uint32_t function)
{
    if (function < patterns->capacity && patterns->verdicts[function])
        return patterns->verdicts[function] > 1;
    return jr_patterns_try(patterns, function);
}

/* Warns of each glob that matches no function at all, and frees the memory. */
void jr_patterns_finish(JrPatterns *patterns);

#endif
