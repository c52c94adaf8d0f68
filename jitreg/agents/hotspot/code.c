/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/agents/hotspot/code.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <valgrind/jitreg.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *named; /* a tree of HsCode, none of which overlap */

/* Ranges that overlap are equal. */
static int compare(const void *left, const void *right)
{
    const HsCode *a = left, *b = right;
    return a->end <= b->start ? -1 : b->end <= a->start;
}

static HsCode *find(HsCode code)
{
    HsCode **node = tfind(&code, &named, compare);
    return node ? *node : NULL;
}

static void drop(HsCode *code)
{
    VALGRIND_JIT_UNREGISTER_MAP(NULL, code->start);
    tdelete(code, &named, compare);
    free(code);
}

bool hs_code_is_named(HsCode code)
{
    pthread_mutex_lock(&lock);
    const HsCode *old = find(code);
    bool same =
        old && old->start == code.start && old->end == code.end && old->method == code.method;
    pthread_mutex_unlock(&lock);
    return same;
}

bool hs_code_overlaps_named(HsCode code)
{
    pthread_mutex_lock(&lock);
    bool overlaps = find(code) != NULL;
    pthread_mutex_unlock(&lock);
    return overlaps;
}

bool hs_code_name(HsCode code, const char *name)
{
    HsCode *copy = malloc(sizeof *copy);
    if (!copy)
        return false;
    *copy = code;
    pthread_mutex_lock(&lock);
    for (HsCode *old; (old = find(code));)
        drop(old);
    bool accepted = tsearch(copy, &named, compare) &&
                    VALGRIND_JIT_REGISTER_LATE_MAP(name, code.start, code.end);
    if (!accepted) {
        tdelete(copy, &named, compare);
        free(copy);
    }
    pthread_mutex_unlock(&lock);
    return accepted;
}

void hs_code_unname(const char *start, jmethodID method)
{
    pthread_mutex_lock(&lock);
    HsCode *old = find((HsCode){start, start + 1, method});
    if (old && old->start == start && old->method == method)
        drop(old);
    pthread_mutex_unlock(&lock);
}
