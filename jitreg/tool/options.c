/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tool's command line. */
#include "jitreg/tool/options.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/quantity.h"
#include "jitreg/trace/ring.h"

enum {
    MAX_SIZE_LEAST = 4096,
    RING_SIZE_MOST = 1 << 30,
    SAMPLE_INTERVAL_LEAST = 1000,
    INTERVAL_SIZE_MOST = 2000000000,
};

Options options = {
    .out_file = "jitreg.out.%p",
    .collect_at_start = True,
    .max_depth = JR_DEPTH_MAX,
    .max_size = 4ULL << 30,
    .ring_size = 1 << 20,
    .max_snapshots = 20,
    .max_contexts = 4000000,
    .sample_interval = 1000000,
    .bb_out_file = "bb.out.%p",
    .pc_out_file = "pc.out.%p",
    .interval_size = 100000000,
};

static const HChar *const mode_names[] = {"trace", "ring", "profile", "sample", "bbv"};
static const HChar *const clock_names[] = {"time", "instr", "cpu"};

enum {
    RING = 1 << JR_MODE_RING,
    PROFILE = 1 << JR_MODE_PROFILE,
    SAMPLE = 1 << JR_MODE_SAMPLE,
    BBV = 1 << JR_MODE_BBV,
};

/* The options that fit only some modes. */
static struct {
    const HChar *start;
    Int modes;
    const HChar *reason;
    const HChar *given;
} fits[] = {
    {"--ring-size=", RING, "only --mode=ring has rings", NULL},
    {"--snapshot-slower-than=", RING, "only --mode=ring keeps slow calls", NULL},
    {"--max-snapshots=", RING, "only --mode=ring takes snapshots unasked", NULL},
    {"--max-contexts=", PROFILE | SAMPLE, "only --mode=profile and sample keep contexts", NULL},
    {"--sample-", SAMPLE, "only --mode=sample takes samples", NULL},
    {"--clock=cpu", SAMPLE, "that clock is too slow to read at each call; use --mode=sample", NULL},
    {"--bb-out-file=", BBV, "only --mode=bbv writes vectors", NULL},
    {"--pc-out-file=", BBV, "only --mode=bbv writes vectors", NULL},
    {"--interval-size=", BBV, "only --mode=bbv has intervals", NULL},
    {"--min-duration=", ~(SAMPLE | BBV), "this mode does not time calls", NULL},
    {"--clock=time", ~BBV, "vectors count instructions", NULL},
    {"--max-size=", ~(RING | PROFILE | BBV), "this mode's own options set its size", NULL},
    {"--fn-skip=", ~BBV, "a block has no caller to be charged to", NULL},
    {"--obj-skip=", ~BBV, "a block has no caller to be charged to", NULL},
    {"--max-depth=", ~BBV, "a block has no depth", NULL},
};

static const HChar *min_duration;
static const HChar *sample_interval;

void options_print_usage(void)
{
    static const HChar usage[] =
        "    --jitreg-out-file=<file>   where to write; takes %p and %q{VAR} [jitreg.out.%p]\n"
        "    --mode=trace|ring|profile|sample|bbv  every event; the latest events; a calling-\n"
        "                               context tree; stack samples; block vectors [trace]\n"
        "    --clock=time|instr|cpu     nanoseconds; guest instructions; or, for samples,\n"
        "                               processor time [time]\n"
        "    --max-size=<size>          stop recording at this size; 0 for no limit [4G]\n"
        "    --collect-atstart=yes|no   no: wait for JITREG_START or vgdb's 'start' [yes]\n"
        "    --toggle-collect=<glob>    collect only inside these functions\n"
        "    --fn-skip=<glob>           charge these functions to their callers\n"
        "    --obj-skip=<glob>          the same for all functions of these objects\n"
        "    --max-depth=<number>       leave out deeper calls\n"
        "    --min-duration=<duration>  leave out shorter calls, such as 10us; a bare\n"
        "                               count under --clock=instr\n"
        "    --backtrace-at=<glob>      print a backtrace on entry to these functions\n"
        "\n  for --mode=ring:\n"
        "    --ring-size=<size>         for each thread; an event takes 8 bytes [1M]\n"
        "    --snapshot-slower-than=<glob>:<duration>  keep a snapshot of each slower call\n"
        "    --max-snapshots=<number>   of slow calls [20]\n"
        "\n  for --mode=profile and --mode=sample:\n"
        "    --max-contexts=<number>    the rest go to <too many contexts> [4000000]\n"
        "\n  for --mode=sample:\n"
        "    --sample-interval=<duration>  [1ms, or 1000000 instructions]\n"
        "    --sample-memory=no|yes     also note the guest's resident memory [no]\n"
        "\n  for --mode=bbv:\n"
        "    --bb-out-file=<file>       the vectors; thread N adds .N [bb.out.%p]\n"
        "    --pc-out-file=<file>       each block's address and name [pc.out.%p]\n"
        "    --interval-size=<number>   instructions in a vector [100000000]\n";
    VG_(printf)("%s", usage);
}

void options_print_debug_usage(void)
{
    VG_(printf)("    --jitreg-continue=<state>  set by the tool, to keep one file across exec\n"
                "    --jitreg-continue-in=<dir> likewise, for relative paths\n");
}

static void parse_max_size(const HChar *argument, const HChar *text)
{
    uint64_t size = 0;
    if (!jr_parse_size(text, &size) || (size && size < MAX_SIZE_LEAST))
        VG_(fmsg_bad_option)(argument, "Give 0, or a size of at least 4K, such as 500M.\n");
    options.max_size = size ? size : UINT64_MAX;
}

static void parse_ring_size(const HChar *argument, const HChar *text)
{
    uint64_t size = 0;
    if (!jr_parse_size(text, &size) || size < JR_RING_LEAST || size > RING_SIZE_MOST)
        VG_(fmsg_bad_option)(argument, "Give a size from 4K to 1G, such as 16M.\n");
    options.ring_size = size;
}

static UInt parse_name(const HChar *argument, const HChar *const *names, UInt count,
                       const HChar *help)
{
    for (UInt i = 0; i < count; i++) {
        if (VG_STREQ(VG_(strchr)(argument, '=') + 1, names[i]))
            return i;
    }
    VG_(fmsg_bad_option)(argument, "%s\n", help);
    return 0;
}

static Bool parse_plain_option(const HChar *argument)
{
    return VG_STR_CLO(argument, "--jitreg-out-file", options.out_file) ||
           VG_BOOL_CLO(argument, "--collect-atstart", options.collect_at_start) ||
           VG_BINT_CLO(argument, "--max-depth", options.max_depth, 1, JR_DEPTH_MAX) ||
           VG_STR_CLO(argument, "--min-duration", min_duration) ||
           VG_STR_CLO(argument, OPTION_HANDOVER, options.handover) ||
           VG_STR_CLO(argument, OPTION_DIRECTORY, options.directory);
}

static Bool parse_mode_option(const HChar *argument)
{
    return VG_BINT_CLO(argument, "--max-snapshots", options.max_snapshots, 1, 1000000) ||
           VG_BINT_CLO(argument, "--max-contexts", options.max_contexts, 1, JR_CONTEXTS_MAX / 2) ||
           VG_STR_CLO(argument, "--sample-interval", sample_interval) ||
           VG_BOOL_CLO(argument, "--sample-memory", options.sample_memory) ||
           VG_STR_CLO(argument, "--bb-out-file", options.bb_out_file) ||
           VG_STR_CLO(argument, "--pc-out-file", options.pc_out_file) ||
           VG_BINT_CLO(argument, "--interval-size", options.interval_size, 1, INTERVAL_SIZE_MOST);
}

Bool options_parse(const HChar *argument)
{
    /* The last value of an option is the one that must fit. */
    SizeT name_size = VG_(strcspn)(argument, "=") + 1;
    for (size_t i = 0; i < JR_COUNT(fits); i++) {
        if (VG_STREQN(VG_(strlen)(fits[i].start), argument, fits[i].start))
            fits[i].given = argument;
        else if (VG_STREQN(name_size, argument, fits[i].start))
            fits[i].given = NULL;
    }
    const HChar *text = NULL;
    if (VG_STR_CLO(argument, "--max-size", text))
        parse_max_size(argument, text);
    else if (VG_STR_CLO(argument, "--ring-size", text))
        parse_ring_size(argument, text);
    else if (VG_STR_CLO(argument, "--clock", text))
        options.clock = parse_name(argument, clock_names, JR_COUNT(clock_names),
                                   "The clocks are 'time' and 'instr', and for samples 'cpu'.");
    else if (VG_STR_CLO(argument, "--mode", text))
        options.mode = parse_name(argument, mode_names, JR_COUNT(mode_names),
                                  "The modes are trace, ring, profile, sample and bbv.");
    else
        return parse_plain_option(argument) || parse_mode_option(argument) ||
               patterns_parse(argument);
    return True;
}

static void refuse(const HChar *option, const HChar *text, const HChar *cause)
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
        refuse(option, text,
               counts ? "under --clock=instr a duration is a bare count of instructions."
                      : "a duration is a number with a unit: ns, us, ms or s.");
    return value;
}

void options_finish(void)
{
    for (size_t i = 0; i < JR_COUNT(fits); i++) {
        if (!fits[i].given || fits[i].modes & 1 << options.mode)
            continue;
        VG_(fmsg)("%s does not fit --mode=%s: %s.\n", fits[i].given, mode_names[options.mode],
                  fits[i].reason);
        VG_(exit)(1);
    }
    if (options.mode == JR_MODE_BBV)
        options.clock = JR_CLOCK_INSTR;
    options.tracks_calls = options.mode != JR_MODE_BBV || options.pattern_kinds;
    if (min_duration)
        options.min_duration = options_duration("--min-duration", min_duration);
    if (sample_interval)
        options.sample_interval = options_duration("--sample-interval", sample_interval);
    if (options.sample_interval < (options.clock == JR_CLOCK_INSTR ? 1 : SAMPLE_INTERVAL_LEAST))
        refuse("--sample-interval", sample_interval, "the least is 1us, or one instruction.");
    patterns_finish();
}
