/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The marks that runtimes put in names, in one table. */
#include "jitreg/cli/reading/tiers.h"

#include <stdlib.h>
#include <string.h>

#include "jitreg/base/bytes.h"
#include "jitreg/base/glob.h"
#include "jitreg/cli/console/heap.h"

typedef enum {
    AFTER_V8_TAG, /* as in "JS:*fib" */
    AT_START,
    AT_END,
    KEPT_AT_START, /* it tells the tier, but is a part of the name */
} Place;

typedef struct {
    const char *mark;
    Place place;
    JrTierKind kind;
    const char *compiler;
} Rule;

static const char *const v8_tags[] = {"JS:", "LazyCompile:", "Function:", "Script:", "Eval:"};

/* The first that fits counts. */
static const Rule rules[] = {
    /* V8. An apostrophe marks code for one closure, and an "o" on-stack replacement. */
    {"~", AFTER_V8_TAG, JR_TIER_INTERPRETED, "Ignition"},
    {"^", AFTER_V8_TAG, JR_TIER_BASELINE, "Sparkplug"},
    {"+'", AFTER_V8_TAG, JR_TIER_OPTIMISED, "Maglev"},
    {"+", AFTER_V8_TAG, JR_TIER_OPTIMISED, "Maglev"},
    {"o+", AFTER_V8_TAG, JR_TIER_OPTIMISED, "Maglev"},
    {"*'", AFTER_V8_TAG, JR_TIER_OPTIMISED, "TurboFan"},
    {"*", AFTER_V8_TAG, JR_TIER_OPTIMISED, "TurboFan"},
    {"o*", AFTER_V8_TAG, JR_TIER_OPTIMISED, "TurboFan"},
    {"-liftoff", AT_END, JR_TIER_BASELINE, "Liftoff"},
    {"-turbofan", AT_END, JR_TIER_OPTIMISED, "TurboFan"},
    {"BytecodeHandler:", KEPT_AT_START, JR_TIER_INTERPRETED, "Ignition"},
    {"Builtin:", KEPT_AT_START, JR_TIER_STUB, NULL},
    /* HotSpot, as our agent names its code */
    {" [tier 1]", AT_END, JR_TIER_BASELINE, "C1, tier 1"},
    {" [tier 2]", AT_END, JR_TIER_BASELINE, "C1, tier 2"},
    {" [tier 3]", AT_END, JR_TIER_BASELINE, "C1, tier 3"},
    {" [tier 4]", AT_END, JR_TIER_OPTIMISED, "tier 4"},
    {" [tier 1 OSR]", AT_END, JR_TIER_BASELINE, "C1, tier 1, OSR"},
    {" [tier 2 OSR]", AT_END, JR_TIER_BASELINE, "C1, tier 2, OSR"},
    {" [tier 3 OSR]", AT_END, JR_TIER_BASELINE, "C1, tier 3, OSR"},
    {" [tier 4 OSR]", AT_END, JR_TIER_OPTIMISED, "tier 4, OSR"},
    /* JavaScriptCore */
    {"JSC-Baseline: ", AT_START, JR_TIER_BASELINE, "Baseline"},
    {"JSC-DFG: ", AT_START, JR_TIER_OPTIMISED, "DFG"},
    {"JSC-FTL: ", AT_START, JR_TIER_OPTIMISED, "FTL"},
    /* .NET */
    {"[MinOptJitted]", AT_END, JR_TIER_BASELINE, "MinOptJitted"},
    {"[QuickJitted]", AT_END, JR_TIER_BASELINE, "QuickJitted"},
    {"[InstrumentedTier]", AT_END, JR_TIER_BASELINE, "InstrumentedTier"},
    {"[PreJIT]", AT_END, JR_TIER_OPTIMISED, "ReadyToRun"},
    {"[Optimized]", AT_END, JR_TIER_OPTIMISED, NULL},
    {"[OptimizedTier1]", AT_END, JR_TIER_OPTIMISED, "Tier1"},
    {"[OptimizedTier1OSR]", AT_END, JR_TIER_OPTIMISED, "Tier1OSR"},
    {"[InstrumentedTierOptimized]", AT_END, JR_TIER_OPTIMISED, "InstrumentedTier"},
    {"stub<", KEPT_AT_START, JR_TIER_STUB, NULL},
    /* LuaJIT and PHP */
    {"TRACE_", KEPT_AT_START, JR_TIER_OPTIMISED, "trace"},
    {"TRACE-", KEPT_AT_START, JR_TIER_OPTIMISED, "trace"},
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static size_t v8_tag_size(const char *name)
{
    for (size_t i = 0; i < JR_COUNT(v8_tags); i++)
        if (starts_with(name, v8_tags[i]))
            return strlen(v8_tags[i]);
    return 0;
}

JrTier jr_tier_of(const char *name)
{
    size_t tag = v8_tag_size(name);
    size_t length = strlen(name);
    for (const Rule *rule = rules; rule < rules + JR_COUNT(rules); rule++) {
        size_t size = strlen(rule->mark);
        if (size > length || (rule->place == AFTER_V8_TAG && !tag))
            continue;
        size_t start = rule->place == AFTER_V8_TAG ? tag
                       : rule->place == AT_END     ? length - size
                                                   : 0;
        if (starts_with(name + start, rule->mark))
            return (JrTier){rule->kind, rule->compiler, start,
                            rule->place == KEPT_AT_START ? 0 : size};
    }
    return (JrTier){0};
}

const char *jr_tier_kind_name(JrTierKind kind)
{
    static const char *const names[] = {NULL, "interpreted", "baseline", "optimised", "stub"};
    return names[kind];
}

char *jr_name_without_tier(const char *name)
{
    JrTier tier = jr_tier_of(name);
    return jr_format("%.*s%s", (int)tier.mark_start, name, name + tier.mark_start + tier.mark_size);
}

bool jr_glob_match_any_tier(const char *glob, const char *name)
{
    char *plain = jr_name_without_tier(name);
    bool matches = jr_glob_match_function(glob, plain);
    size_t tag = v8_tag_size(plain);
    char *place = strstr(plain + tag, " /");
    place = place ? place : strrchr(plain + tag, ' ');
    if (tag && place && !matches) {
        *place = '\0';
        matches = jr_glob_match(glob, plain + tag);
    }
    free(plain);
    return matches;
}
