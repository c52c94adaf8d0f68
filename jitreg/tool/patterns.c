/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options that choose functions by a glob. */
#include "jitreg/tool/patterns.h"

#include "pub_tool_vki.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_xarray.h"

#include "jitreg/base/glob.h"
#include "jitreg/core/pub_tool_jit.h"

typedef struct {
    PatternKind kind;
    const HChar *glob;
    const HChar *duration; /* PATTERN_SLOW only */
    ULong limit;
    Bool matched;
    Bool was_entered; /* these two are for markers */
    Bool was_late;
} Pattern;

static const HChar *const names[PATTERN_KINDS] = {
    "--toggle-collect",       "--fn-skip",  "--obj-skip", "--backtrace-at",
    "--snapshot-slower-than", "--start-at", "--stop-at"};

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

static Bool is_marker(const Pattern *pattern)
{
    return (PATTERNS_OF_MARKERS >> pattern->kind & 1) != 0;
}

void patterns_note_entry(const HChar *function)
{
    for (Pattern *p = patterns; p < patterns + count; p++)
        p->was_entered = p->was_entered || (is_marker(p) && matches(p, function, NULL));
}

void patterns_note_late_name(const HChar *function)
{
    for (Pattern *p = patterns; p < patterns + count; p++)
        p->was_late = p->was_late || (is_marker(p) && matches(p, function, NULL));
}

/* NULL if nothing is amiss. */
static const HChar *complaint(const Pattern *pattern)
{
    if (pattern->was_late)
        return "missed calls that came before their function had its name";
    if (!pattern->matched)
        return "matched nothing";
    return is_marker(pattern) && !pattern->was_entered ? "matched nothing that was called" : NULL;
}

const HChar *patterns_missed_markers(void)
{
    static XArray *text;
    if (text)
        VG_(deleteXA)(text);
    text = VG_(newXA)(VG_(malloc), "jitreg.missed", VG_(free), sizeof(HChar));
    for (const Pattern *p = patterns; p < patterns + count; p++) {
        if (is_marker(p) && complaint(p))
            VG_(xaprintf)(text, "%s%s=%s %s", VG_(sizeXA)(text) ? "; " : "", names[p->kind],
                          p->glob, complaint(p));
    }
    VG_(addBytesToXA)(text, "", 1);
    return VG_(indexXA)(text, 0);
}

void patterns_warn_of_unmatched(void)
{
    for (const Pattern *p = patterns; p < patterns + count; p++) {
        if (complaint(p))
            VG_(umsg)("Warning: %s=%s %s.\n", names[p->kind], p->glob, complaint(p));
    }
    if (patterns_missed_markers()[0])
        VG_(umsg)("A marker must not be inlined, and must have its name when it is called.\n");
}
