/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A list of globs, matched against each function at most once. */
#include "jitreg/cli/reading/patterns.h"

#include <stdlib.h>
#include <string.h>

#include "jitreg/base/glob.h"
#include "jitreg/cli/console/heap.h"

bool jr_patterns_try(JrPatterns *patterns, uint32_t function)
{
    const char *name = jr_function_name(patterns->functions, function);
    bool matches = false;
    for (size_t i = 0; i < patterns->globs.count && !matches; i++)
        matches = jr_glob_match_function(patterns->globs.items[i], name);
    JR_COVER(patterns->verdicts, patterns->capacity, function);
    patterns->verdicts[function] = 1 + matches;
    return matches;
}

static void check_glob(const JrFunctions *functions, const char *glob)
{
    const char *similar = NULL;
    for (uint32_t function = 1; function <= functions->count; function++) {
        const char *name = jr_function_name(functions, function);
        if (jr_glob_match_function(glob, name))
            return;
        if (!similar && strstr(name, glob))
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
        check_glob(patterns->functions, patterns->globs.items[i]);
    free(patterns->verdicts);
}
