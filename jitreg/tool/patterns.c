/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options that choose functions by a glob. */
#include "jitreg/tool/patterns.h"

#include "pub_tool_vki.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"

#include "jitreg/base/glob.h"
#include "jitreg/core/pub_tool_jit.h"

typedef struct {
    PatternKind kind;
    const HChar *glob;
    const HChar *duration; /* PATTERN_SLOW only */
    ULong limit;
    Bool matched;
} Pattern;

static const HChar *const names[PATTERN_KINDS] = {"--toggle-collect", "--fn-skip", "--obj-skip",
                                                  "--backtrace-at", "--snapshot-slower-than"};

UInt patterns_given;

static Pattern *patterns;
static size_t count;
static size_t capacity;

static void add(const HChar *argument, PatternKind kind, const HChar *text)
{
    HChar *glob = VG_(strdup)("jitreg.pattern", text);
    HChar *colon = kind == PATTERN_SLOW ? VG_(strrchr)(glob, ':') : NULL;
    if (colon)
        *colon = '\0';
    else if (kind == PATTERN_SLOW)
        VG_(fmsg_bad_option)(argument, "Give a pattern and a duration, such as 'serve*:10ms'.\n");
    if (!glob[0])
        VG_(fmsg_bad_option)(argument, "The pattern is empty.\n");
    if (JR_RESERVE(&jr_core_allocator, patterns, capacity, count + 1))
        patterns[count++] = (Pattern){kind, glob, .duration = colon ? colon + 1 : NULL};
    patterns_given |= 1U << kind;
}

Bool patterns_parse(const HChar *argument)
{
    for (PatternKind kind = 0; kind < PATTERN_KINDS; kind++) {
        SizeT length = VG_(strlen)(names[kind]);
        if (!VG_STREQN(length, argument, names[kind]) || argument[length] != '=')
            continue;
        if (!VG_(check_clom)(cloP, argument, names[kind], True))
            return False;
        add(argument, kind, argument + length + 1);
        return True;
    }
    return False;
}

void patterns_finish(ULong (*read_duration)(const HChar *option, const HChar *text))
{
    for (Pattern *p = patterns; p < patterns + count; p++)
        p->limit = p->duration ? read_duration(names[p->kind], p->duration) : 0;
}

static Bool matches(const Pattern *pattern, const HChar *function, const HChar *object)
{
    if (pattern->kind != PATTERN_OBJ_SKIP)
        return jr_glob_match_function(pattern->glob, function);
    return object && (jr_glob_match(pattern->glob, object) ||
                      jr_glob_match(pattern->glob, VG_(basename)(object)));
}

UInt patterns_match(const HChar *function, const HChar *object)
{
    UInt kinds = 0;
    for (Pattern *p = patterns; p < patterns + count; p++) {
        if (matches(p, function, object)) {
            p->matched = True;
            kinds |= 1U << p->kind;
        }
    }
    return kinds;
}

ULong patterns_slow_limit(const HChar *function)
{
    ULong least = ~0ULL;
    for (const Pattern *p = patterns; p < patterns + count; p++) {
        if (p->kind == PATTERN_SLOW && p->limit < least && matches(p, function, NULL))
            least = p->limit;
    }
    return least;
}

void patterns_warn_of_unmatched(void)
{
    for (const Pattern *p = patterns; p < patterns + count; p++) {
        if (!p->matched)
            VG_(umsg)("Warning: %s=%s matched nothing.\n", names[p->kind], p->glob);
    }
}
