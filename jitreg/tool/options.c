/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options that all modes share. */
#include "jitreg/tool/options.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/quantity.h"
#include "jitreg/tool/patterns.h"
#include "jitreg/tool/signatures.h"

enum {
    MAX_SIZE_LEAST = 4096,
};

Options options = {
    .out_file = "jitreg.out.%p",
    .max_depth = JR_DEPTH_MAX,
    .max_size = 4ULL << 30,
    .tracks_calls = True,
};

static const HChar *const clock_names[] = {"time", "instr", "cpu"};

static const HChar *min_duration;
static Bool has_chosen_start; /* by --collect-atstart */

void options_print_usage(const HChar *choice_of_mode)
{
    static const HChar first[] =
        "    --jitreg-out-file=<file>   where to write; takes %p and %q{VAR} [jitreg.out.%p]\n";
    static const HChar rest[] =
        "    --clock=time|instr|cpu     nanoseconds; guest instructions; or, for samples,\n"
        "                               processor time [time]\n"
        "    --max-size=<size>          stop recording at this size; 0 for no limit [4G]\n"
        "    --collect-atstart=yes|no   no: wait for JITREG_START or vgdb's 'start' [yes]\n"
        "    --start-at=<glob>          turn collection on, for all threads, on entry to\n"
        "                               these functions; implies --collect-atstart=no\n"
        "    --stop-at=<glob>           turn it off on entry to these\n"
        "    --toggle-collect=<glob>    collect only inside these functions\n"
        "    --fn-skip=<glob>           charge these functions to their callers\n"
        "    --obj-skip=<glob>          the same for all functions of these objects\n"
        "    --max-depth=<number>       leave out deeper calls\n"
        "    --min-duration=<duration>  leave out shorter calls, such as 10us; a bare\n"
        "                               count under --clock=instr\n"
        "    --backtrace-at=<glob>      print a backtrace on entry to these functions\n";
    VG_(printf)("%s%s%s", first, choice_of_mode, rest);
}

void options_print_debug_usage(void)
{
    VG_(printf)(
        "    --jitreg-continue=<state>  set by the tool, to keep one file across exec\n"
        "    --jitreg-continue-in=<dir> likewise, for relative paths\n"
        "    --jitreg-repeatable=<text> set by `jitreg record --repeatable`, for the file\n");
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
    for (options.clock = 0; options.clock < JR_COUNT(clock_names); options.clock++) {
        if (VG_STREQ(text, clock_names[options.clock]))
            return;
    }
    VG_(fmsg_bad_option)(argument, "The clocks are 'time' and 'instr', and for samples 'cpu'.\n");
}

static Bool parse_plain_option(const HChar *argument)
{
    return VG_STR_CLO(argument, "--jitreg-out-file", options.out_file) ||
           VG_BINT_CLO(argument, "--max-depth", options.max_depth, 1, JR_DEPTH_MAX) ||
           VG_STR_CLO(argument, "--min-duration", min_duration) ||
           VG_STR_CLO(argument, "--jitreg-repeatable", options.repeatable) ||
           VG_STR_CLO(argument, OPTION_HANDOVER, options.handover) ||
           VG_STR_CLO(argument, OPTION_DIRECTORY, options.directory);
}

Bool options_parse(const HChar *argument)
{
    const HChar *text = NULL;
    if (VG_STR_CLO(argument, "--max-size", text))
        parse_max_size(argument, text);
    else if (VG_STR_CLO(argument, "--clock", text))
        parse_clock(argument, text);
    else if (VG_BOOL_CLO(argument, "--collect-atstart", options.collect_at_start))
        has_chosen_start = True;
    else
        return parse_plain_option(argument) || patterns_parse(argument) ||
               signatures_parse(argument);
    return True;
}

void options_refuse(const HChar *option, const HChar *text, const HChar *cause)
{
    VG_(fmsg)("%s: '%s': %s\n", option, text, cause);
    VG_(exit)(1);
}

ULong options_duration(const HChar *option, const HChar *text)
{
    uint64_t value = 0;
    bool has_unit = false;
    bool counts = options.clock == JR_CLOCK_INSTR;
    if (!jr_parse_duration(text, &value, &has_unit) || (value && has_unit == counts))
        options_refuse(option, text,
                       counts ? "under --clock=instr a duration is a bare count of instructions."
                              : "a duration is a number with a unit: ns, us, ms or s.");
    return value;
}

void options_finish(void)
{
    if (min_duration)
        options.min_duration = options_duration("--min-duration", min_duration);
    patterns_finish(options_duration);
    if (!has_chosen_start)
        options.collect_at_start = !(patterns_given & 1 << PATTERN_START);
    options.is_filtered = (patterns_given & ~PATTERNS_OF_MARKERS) || options.min_duration ||
                          options.max_depth != JR_DEPTH_MAX;
}
