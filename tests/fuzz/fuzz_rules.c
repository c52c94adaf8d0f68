/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file of category rules gives whole rules, and reads the same after a byte order mark. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/reading/rules.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void *allocate(void *context, size_t size)
{
    (void)context;
    return malloc(size);
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const JrAllocator heap = {allocate, release, NULL};
    JrRules rules = {.allocator = &heap};
    JrRulesError error = jr_rules_parse(&rules, (const char *)data, size);
    assert(error.line <= size && rules.categories.count <= JR_CATEGORIES_MAX);
    for (size_t i = 0; i < rules.count; i++) {
        const JrRule *rule = &rules.items[i];
        assert(rule->category && rule->category <= rules.categories.count);
        assert(*rule->object && *rule->function && !strchr(rule->object, ' '));
        const JrRule *found = jr_rules_find(&rules, rule->object, rule->function);
        assert(strchr(rule->object, '\\') || strchr(rule->function, '\\') ||
               (found && found <= rule));
    }
    if (!error.cause && size && size < JR_RULE_LINE_MAX && data[0] < 0xFE) {
        char marked[JR_RULE_LINE_MAX + 3] = "\xEF\xBB\xBF";
        memcpy(marked + 3, data, size);
        size_t count = rules.count;
        error = jr_rules_parse(&rules, marked, size + 3);
        assert(!error.cause && rules.count == 2 * count);
    }
    jr_rules_free(&rules);
    return 0;
}
