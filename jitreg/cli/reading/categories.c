/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which part of a runtime a frame works for. */
#include "jitreg/cli/reading/categories.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/reading/rules.h"
#include "jitreg/cli/reading/tiers.h"

_Static_assert((int)JR_CATEGORY_LAST == (int)JR_CATEGORIES_MAX, "a category fits a placing");

extern const char jr_built_in_rules[]; /* made from built_in.rules */

typedef struct {
    uint8_t category; /* 0 until it is looked up */
    uint8_t reach;
} Verdict;

struct JrCategories {
    const JrFunctions *functions;
    JrRules rules;
    Verdict *verdicts; /* by function */
    size_t capacity;
    JrMap uncovered; /* an object and whether the code has no name, to self time */
};

static void add_rules(JrRules *rules, const char *name, const char *text, size_t size)
{
    JrRulesError error = jr_rules_parse(rules, text, size);
    if (error.cause && error.line)
        jr_fail("%s: line %zu: %s", name, error.line, error.cause);
    if (error.cause)
        jr_fail("%s: %s", name, error.cause);
}

static void add_file(JrRules *rules, const char *path)
{
    FILE *file = fopen(path, "rbe");
    char *text = jr_alloc(&jr_heap, JR_RULES_FILE_MAX + 1, 1);
    size_t size = file ? fread(text, 1, JR_RULES_FILE_MAX + 1, file) : 0;
    if (!file || ferror(file))
        jr_fail("cannot read %s: %s", path, strerror(errno));
    fclose(file);
    size_t before = rules->count;
    add_rules(rules, path, text, size);
    if (rules->count == before)
        jr_warn("%s holds no rules", path);
    free(text);
}

JrCategories *jr_categories_new(const JrWords *files, const JrFunctions *functions)
{
    static const char *const names[] = {"interpreter", "baseline", "optimised",
                                        "stubs",       "compiler", "gc",
                                        "runtime",     "native",   "uncovered"};
    JrCategories *categories = jr_alloc(&jr_heap, 1, sizeof *categories);
    JrRules *rules = &categories->rules;
    categories->functions = functions;
    rules->allocator = &jr_heap;
    for (size_t i = 0; i < JR_COUNT(names); i++)
        jr_strings_add(&rules->categories, &jr_heap, names[i], strlen(names[i]));
    for (size_t i = 0; i < files->count; i++)
        add_file(rules, files->items[i]);
    const char *name = files->count ? "the built-in rules, added to yours" : "the built-in rules";
    add_rules(rules, name, jr_built_in_rules, strlen(jr_built_in_rules));
    return categories;
}

void jr_categories_free(JrCategories *categories)
{
    jr_rules_free(&categories->rules);
    jr_map_free(&categories->uncovered, &jr_heap);
    free(categories->verdicts);
    free(categories);
}

static Verdict look_up(const JrCategories *categories, uint32_t function)
{
    static const uint8_t of_tier[] = {[JR_TIER_UNKNOWN] = JR_CATEGORY_UNCOVERED,
                                      [JR_TIER_INTERPRETED] = JR_CATEGORY_INTERPRETER,
                                      [JR_TIER_BASELINE] = JR_CATEGORY_BASELINE,
                                      [JR_TIER_OPTIMISED] = JR_CATEGORY_OPTIMISED,
                                      [JR_TIER_STUB] = JR_CATEGORY_STUBS};
    const JrFunctions *functions = categories->functions;
    const char *name = jr_function_name(functions, function);
    bool is_generated = functions->items[function].flags & JR_FUNCTION_JIT;
    const char *object = is_generated ? "[jit]" : jr_function_object(functions, function);
    const JrRule *rule = jr_rules_find(&categories->rules, object, name);
    if (rule)
        return (Verdict){(uint8_t)rule->category, (uint8_t)rule->reach};
    if (is_generated)
        return (Verdict){of_tier[jr_tier_of(name).kind], JR_REACH_SELF};
    return (Verdict){JR_CATEGORY_UNCOVERED, JR_REACH_ELSE};
}

JrPlacing jr_categories_place(JrCategories *categories, uint32_t function, JrPlacing caller)
{
    JR_COVER(categories->verdicts, categories->capacity, function);
    Verdict *verdict = &categories->verdicts[function];
    if (!verdict->category)
        *verdict = look_up(categories, function);
    if (verdict->reach == JR_REACH_ELSE && caller.reaches)
        return caller;
    return (JrPlacing){verdict->category, verdict->reach == JR_REACH_CALLS};
}

const char *jr_categories_name(const JrCategories *categories, unsigned category)
{
    return jr_strings_text(&categories->rules.categories, category);
}

unsigned jr_categories_find(const JrCategories *categories, const char *name)
{
    return jr_strings_find(&categories->rules.categories, name, strlen(name));
}

void jr_categories_add_uncovered(JrCategories *categories, uint32_t function, uint64_t self)
{
    const JrFunction *item = &categories->functions->items[function];
    uint64_t key = (uint64_t)item->object << 1 | !!(item->flags & JR_FUNCTION_UNNAMED);
    uint64_t sum = jr_map_get(&categories->uncovered, key) + self;
    if (sum)
        jr_map_put(&categories->uncovered, &jr_heap, key, sum);
}

void jr_categories_advise(const JrCategories *categories, uint64_t whole)
{
    JrMapSlot most = {0};
    for (size_t i = 0; i < categories->uncovered.capacity; i++)
        if (categories->uncovered.slots[i].value > most.value)
            most = categories->uncovered.slots[i];
    if (jr_percent(most.value, whole) < 1)
        return;
    const char *object = basename(jr_functions_text(categories->functions, most.key >> 1));
    JrFigure share = jr_share(most.value, whole);
    if (!(most.key & 1))
        jr_inform("no rule covers %s, in %s; --categories=FILE adds rules", share.text,
                  *object ? object : "frames that have no object");
    else if (*object == '[')
        jr_inform("no rule covers %s, in generated code that has no names", share.text);
    else
        jr_inform("no rule covers %s, in %s: it needs a build with symbols", share.text, object);
}
