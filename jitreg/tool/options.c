/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tool's command line. */
#include "jitreg/tool/options.h"

#include "pub_tool_vki.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/glob.h"
#include "jitreg/base/quantity.h"
#include "jitreg/core/glue.h"

enum {
    MAX_SIZE_LEAST = 4096
};

Options options = {
    .out_file = "jitreg.out.%p",
    .collect_at_start = True,
    .max_depth = JR_DEPTH_MAX,
    .max_size = 4ULL << 30,
};

typedef struct {
    PatternKind kind;
    const HChar *glob;
    Bool matched;
} Pattern;

static const HChar *const pattern_options[PATTERN_KINDS] = {"--toggle-collect", "--fn-skip",
                                                            "--obj-skip", "--backtrace-at"};
static Pattern *patterns;
static size_t pattern_count;
static size_t pattern_capacity;
static const HChar *min_duration;

void options_print_usage(void)
{
    static const HChar usage[] =
        "    --jitreg-out-file=<file>   where to write; takes %p and %q{VAR} [jitreg.out.%p]\n"
        "    --mode=trace               what to record: every entry and exit [trace]\n"
        "    --clock=time|instr         nanoseconds, or guest instructions [time]\n"
        "    --max-size=<size>          stop recording at this size; 0 for no limit [4G]\n"
        "    --collect-atstart=yes|no   no: wait for JITREG_START or vgdb's 'start' [yes]\n"
        "    --toggle-collect=<glob>    collect only inside these functions\n"
        "    --fn-skip=<glob>           charge these functions to their callers\n"
        "    --obj-skip=<glob>          the same for all functions of these objects\n"
        "    --max-depth=<number>       leave out deeper calls\n"
        "    --min-duration=<duration>  leave out shorter calls, such as 10us; a bare\n"
        "                               count under --clock=instr\n"
        "    --backtrace-at=<glob>      print a backtrace on entry to these functions\n";
    VG_(printf)("%s", usage);
}

void options_print_debug_usage(void)
{
    VG_(printf)("    --jitreg-continue=<state>  set by the tool, to keep one file across exec\n");
}

static Bool parse_pattern(const HChar *argument)
{
    for (PatternKind kind = 0; kind < PATTERN_KINDS; kind++) {
        SizeT length = VG_(strlen)(pattern_options[kind]);
        if (!VG_STREQN(length, argument, pattern_options[kind]) || argument[length] != '=')
            continue;
        if (!VG_(check_clom)(cloP, argument, pattern_options[kind], True))
            return False;
        if (!argument[length + 1])
            VG_(fmsg_bad_option)(argument, "The pattern is empty.\n");
        if (JR_RESERVE(&jr_core_allocator, patterns, pattern_capacity, pattern_count + 1))
            patterns[pattern_count++] = (Pattern){kind, argument + length + 1, False};
        options.pattern_kinds |= 1U << kind;
        return True;
    }
    return False;
}

static void parse_max_size(const HChar *argument, const HChar *text)
{
    uint64_t size = 0;
    if (!jr_parse_size(text, &size) || (size && size < MAX_SIZE_LEAST))
        VG_(fmsg_bad_option)(argument, "Give 0, or a size of at least 4K, such as 500M.\n");
    options.max_size = size ? size : UINT64_MAX;
}

static void parse_clock(const HChar *argument, const HChar *text)
{
    if (VG_STREQ(text, "instr"))
        options.clock = JR_CLOCK_INSTR;
    else if (VG_STREQ(text, "time"))
        options.clock = JR_CLOCK_TIME;
    else
        VG_(fmsg_bad_option)(argument, "The clocks are 'time' and 'instr'.\n");
}

Bool options_parse(const HChar *argument)
{
    const HChar *text = NULL;
    if (VG_STR_CLO(argument, "--max-size", text))
        parse_max_size(argument, text);
    else if (VG_STR_CLO(argument, "--clock", text))
        parse_clock(argument, text);
    else
        return VG_STR_CLO(argument, "--jitreg-out-file", options.out_file) ||
               VG_XACT_CLO(argument, "--mode=trace", options.mode, JR_MODE_TRACE) ||
               VG_BOOL_CLO(argument, "--collect-atstart", options.collect_at_start) ||
               VG_BINT_CLO(argument, "--max-depth", options.max_depth, 1, JR_DEPTH_MAX) ||
               VG_STR_CLO(argument, "--min-duration", min_duration) ||
               VG_STR_CLO(argument, OPTION_HANDOVER, options.handover) || parse_pattern(argument);
    return True;
}

static ULong parse_duration(const HChar *option, const HChar *text)
{
    uint64_t value = 0;
    bool has_unit = false;
    bool counts = options.clock == JR_CLOCK_INSTR;
    if (!jr_parse_duration(text, &value, &has_unit) || (value && has_unit == counts)) {
        VG_(fmsg)("%s=%s: %s\n", option, text,
                  counts ? "under --clock=instr a duration is a bare count of instructions."
                         : "a duration is a number with a unit: ns, us, ms or s.");
        VG_(exit)(1);
    }
    return value;
}

void options_finish(void)
{
    if (min_duration)
        options.min_duration = parse_duration("--min-duration", min_duration);
    /* Callgrind's users give the two together, to mean what the pattern means alone. */
    if (options.pattern_kinds & 1U << PATTERN_TOGGLE)
        options.collect_at_start = True;
}

static Bool matches(const Pattern *pattern, const HChar *function, const HChar *object)
{
    if (pattern->kind != PATTERN_OBJ_SKIP)
        return jr_glob_match_function(pattern->glob, function);
    return object && (jr_glob_match(pattern->glob, object) ||
                      jr_glob_match(pattern->glob, VG_(basename)(object)));
}

UInt options_match(const HChar *function, const HChar *object)
{
    UInt kinds = 0;
    for (size_t i = 0; i < pattern_count; i++) {
        if (matches(&patterns[i], function, object)) {
            patterns[i].matched = True;
            kinds |= 1U << patterns[i].kind;
        }
    }
    return kinds;
}

void options_warn_of_unmatched(void)
{
    for (const Pattern *p = patterns; p < patterns + pattern_count; p++) {
        if (!p->matched)
            VG_(umsg)("Warning: %s=%s matched nothing.\n", pattern_options[p->kind], p->glob);
    }
}
