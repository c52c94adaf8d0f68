/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A list of globs, matched against each function at most once. */
#include "jitreg/cli/reading/patterns.h"

#include <stdlib.h>
#include <string.h>

#include "jitreg/base/glob.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/reading/tiers.h"

static bool is_generated(const JrPatterns *patterns, uint32_t function)
{
    return patterns->functions->items[function].flags & JR_FUNCTION_JIT;
}

static bool glob_matches(const JrPatterns *patterns, const char *glob, uint32_t function)
{
    const char *name = jr_function_name(patterns->functions, function);
    return jr_glob_match_function(glob, name) ||
           (patterns->any_tier && is_generated(patterns, function) &&
            jr_glob_match_any_tier(glob, name));
}

bool jr_patterns_try(JrPatterns *patterns, uint32_t function)
{
    bool matches = false;
    for (size_t i = 0; i < patterns->globs.count && !matches; i++)
        matches = glob_matches(patterns, patterns->globs.items[i], function);
    JR_COVER(patterns->verdicts, patterns->capacity, function);
    patterns->verdicts[function] = 1 + matches;
    return matches;
}

static void check_glob(const JrPatterns *patterns, const char *glob)
{
    const JrFunctions *functions = patterns->functions;
    const char *similar = NULL;
    for (uint32_t function = 1; function <= functions->count; function++) {
        const char *name = jr_function_name(functions, function);
        if (glob_matches(patterns, glob, function))
            return;
        if (strstr(name, glob) && (!similar || strlen(name) < strlen(similar)))
            similar = name;
    }
    if (similar)
        jr_warn("no function matches '%s'; '*%s*' would match %s", glob, glob, similar);
    else
        jr_warn("no function matches '%s'", glob);
}

void jr_patterns_finish(JrPatterns *patterns)
{
    for (size_t i = 0; i < patterns->globs.count; i++)
        check_glob(patterns, patterns->globs.items[i]);
    free(patterns->verdicts);
}
