/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Paths are sorted from their ends, so each one's closest match is its neighbour. */
#include "jitreg/cli/commands/diff_changes.h"

#include <stdlib.h>
#include <string.h>

static uint32_t name_of(const JrFunctions *functions, const JrFunctionChange *change)
{
    return functions->items[change->function].name;
}

typedef struct {
    int order;
    size_t shared; /* how many whole components both end with */
} Likeness;

static Likeness compare_paths(const JrFunctions *functions, const JrFunctionChange *first,
                              const JrFunctionChange *second)
{
    const char *a = jr_functions_text(functions, functions->items[first->function].file);
    const char *b = jr_functions_text(functions, functions->items[second->function].file);
    Likeness likeness = {0};
    /* A path's start counts as a slash, and whatever lies before that as 0. */
    for (ptrdiff_t i = (ptrdiff_t)strlen(a), j = (ptrdiff_t)strlen(b); i >= 0 || j >= 0; i--, j--) {
        int from_a = i > 0 ? (unsigned char)a[i - 1] : i == 0 ? '/' : 0;
        int from_b = j > 0 ? (unsigned char)b[j - 1] : j == 0 ? '/' : 0;
        likeness.order = from_a - from_b;
        if (likeness.order)
            break;
        likeness.shared += from_a == '/';
    }
    return likeness;
}

static int compare_changes(const void *first, const void *second, void *functions)
{
    uint32_t a = name_of(functions, first);
    uint32_t b = name_of(functions, second);
    return a != b ? (a > b) - (a < b) : compare_paths(functions, first, second).order;
}

static bool complement(const JrFunctionChange *a, const JrFunctionChange *b)
{
    return a->is_in[JR_OLD] != b->is_in[JR_OLD] && a->is_in[JR_NEW] != b->is_in[JR_NEW];
}

static JrFunctionChange join(const JrFunctionChange *a, const JrFunctionChange *b)
{
    const JrFunctionChange *old = a->is_in[JR_OLD] ? a : b;
    JrFunctionChange both = a->is_in[JR_OLD] ? *b : *a;
    both.is_in[JR_OLD] = true;
    both.values[JR_OLD] = old->values[JR_OLD];
    both.calls[JR_OLD] = old->calls[JR_OLD];
    return both;
}

/* What the change at `index` shares with the next, among `count` of one name. */
static size_t shared_after(const JrFunctions *functions, const JrFunctionChange *changes,
                           size_t index, size_t count)
{
    return index + 1 < count ? compare_paths(functions, &changes[index], &changes[index + 1]).shared
                             : 0;
}

/* `to` may overlap `changes` from below. Gives how many it got. */
static size_t join_namesakes(JrFunctionChange *to, const JrFunctionChange *changes, size_t count,
                             const JrFunctions *functions)
{
    size_t kept = 0;
    size_t before = 0;
    for (size_t i = 0; i < count; i++) {
        size_t shared = shared_after(functions, changes, i, count);
        size_t after = shared_after(functions, changes, i + 1, count);
        bool joins = (count == 2 || (shared > before && shared > after)) && i + 1 < count &&
                     complement(&changes[i], &changes[i + 1]);
        to[kept++] = joins ? join(&changes[i], &changes[i + 1]) : changes[i];
        before = joins ? after : shared;
        i += joins;
    }
    for (size_t i = 0; i < kept; i++)
        to[i].has_namesake = kept > 1;
    return kept;
}

size_t jr_changes_join(JrFunctionChange *changes, size_t count, const JrFunctions *functions)
{
    qsort_r(changes, count, sizeof *changes, compare_changes, (void *)functions);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               name_of(functions, &changes[end]) == name_of(functions, &changes[first]))
            end++;
        kept += join_namesakes(changes + kept, changes + first, end - first, functions);
    }
    return kept;
}
