/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --mode=code: each thread counts how often it runs each instruction. The work is in tool/code/. */
#include "jitreg/tool/record/mode.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_options.h"
#include "pub_tool_xarray.h"

#include "jitreg/tool/clock.h"
#include "jitreg/tool/code/counters.h"
#include "jitreg/tool/code/edges.h"
#include "jitreg/tool/code/naming.h"
#include "jitreg/tool/code/stretches.h"
#include "jitreg/tool/code/writer.h"
#include "jitreg/tool/core_access.h"
#include "jitreg/tool/emitters/mappings.h"
#include "jitreg/tool/emitters/stores.h"
#include "jitreg/tool/emitters/tracking.h"
#include "jitreg/tool/modes/counting.h"
#include "jitreg/tool/modes/snapshots.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/record/recorder.h"
#include "jitreg/tool/symbols/functions.h"

static Bool tracks_emitters;
static ULong id_base;
static ULong clock_base;

static Bool is_toggle(const JrFrame *frame)
{
    return (functions[jr_frame_function(frame)].patterns & 1 << PATTERN_TOGGLE) != 0;
}

/* The call that turns collection on was made while it was off. */
static void count_toggle(const JrFrame *frame)
{
    UInt function = jr_frame_function(frame);
    for (frame--; frame > recorder.stack->frames; frame--) {
        if (is_toggle(frame))
            return;
    }
    edges_count_function(function);
}

static void on_enter(JrFrame *frame, UInt function, ULong time, Bool is_call)
{
    counting_enter(frame, function, time, is_call);
    if (is_call && recorder.is_at_start)
        edges_count_function(jr_frame_function(frame));
    else if (is_call && is_toggle(frame))
        count_toggle(frame);
}

static void on_poll(Bool has_stopped, ULong blocks)
{
    (void)blocks;
    if (!has_stopped)
        counters_publish();
}

static void write_counts(void)
{
    trace_clock.instructions = clock_base + writer_write(id_base);
}

static Bool begin(Output *output)
{
    static const SnapshotSource source = {write_counts, stacks_list_frames};
    static Bool has_started;
    if (!has_started)
        naming_start();
    has_started = True;
    counting_begin(counters_choose);
    counters_clear();
    id_base = output->ids;
    clock_base = output->recording.position.time;
    return snapshots_begin(output, &source);
}

static void end(Output *output, JrEnd reason, ULong detail)
{
    snapshots_end(output, reason, detail);
    output->ids = id_base + writer_ids();
    tracking_warn();
}

static IRSB *instrument(IRSB *in)
{
    return stretches_instrument(tracks_emitters ? stores_instrument(in) : in);
}

static Bool parse_option(const HChar *argument)
{
    return VG_BOOL_CLO(argument, "--track-emitters", tracks_emitters);
}

static const OptionRule own_options[] = {
    {"--track-emitters=yes", "emitters are kept with the instructions of --mode=code"},
    {NULL, NULL},
};

static const OptionRule refused_options[] = {
    {"--min-duration=", "this mode does not time calls"},
    {"--clock=time", "this mode counts instructions"},
    {"--max-size=", "the file grows only with the code"},
    {"--fn-skip=", "an instruction has no caller to be charged to"},
    {"--obj-skip=", "an instruction has no caller to be charged to"},
    {"--max-depth=", "an instruction has no depth"},
    {NULL, NULL},
};

static Bool is_given(const HChar *option)
{
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_valgrind)); i++) {
        if (VG_STREQN(VG_(strlen)(option), option,
                      *(const HChar **)VG_(indexXA)(VG_(args_for_valgrind), i)))
            return True;
    }
    return False;
}

static void finish_options(void)
{
    options.clock = JR_CLOCK_INSTR;
    options.tracks_calls = patterns_given || tracks_emitters;
    if (tracks_emitters)
        tracking_start();
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
    if (!is_given("--read-inline-info="))
        core_read_inlined_calls();
}

const Mode code_mode = {
    .product = "the counts",
    .usage = "    --track-emitters=no|yes    with --mode=code: record the call stack that\n"
             "                               wrote each generated instruction [no]\n",
    .parse_option = parse_option,
    .own_options = own_options,
    .finish_options = finish_options,
    .refused_options = refused_options,
    .instrument = instrument,
    .begin = begin,
    .end = end,
    .resume = snapshots_resume,
    .enter = on_enter,
    .exit = counting_exit,
    .jump = counting_jump,
    .run = counting_run,
    .pause = counting_pause,
    .event = counting_event,
    .snapshot = snapshots_take,
    .thread_ended = counters_end_thread,
    .poll = on_poll,
    .after_syscall = mappings_after_syscall,
    .faulted = counters_fault,
    .handler_begins = edges_count_arrival,
};
