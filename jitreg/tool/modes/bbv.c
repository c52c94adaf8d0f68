/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --mode=bbv: each thread counts its instructions by basic block, one interval after another. */
#include "jitreg/tool/record/mode.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"

#include "jitreg/base/map.h"
#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/instrument/instrument.h"
#include "jitreg/tool/instrument/ir.h"
#include "jitreg/tool/modes/bbv_blocks.h"
#include "jitreg/tool/modes/bbv_vectors.h"
#include "jitreg/tool/modes/counting.h"
#include "jitreg/tool/modes/streaming.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/output/quote.h"
#include "jitreg/tool/patterns.h"
#include "jitreg/tool/record/recorder.h"

enum {
    VECTORS_FILE,
    MAP_FILE,
    INTERVAL_SIZE_MOST = 2000000000,
};

static FileOption files[OUTPUT_EXTRAS_MAX] = {
    [VECTORS_FILE] = {"--bb-out-file", "bb.out.%p"},
    [MAP_FILE] = {"--pc-out-file", "pc.out.%p"},
};
static UInt interval_size = 100000000;

static JrMap living; /* by thread */
static ULong ended_total;
static Output *own;
static Text block_map;

/* Generated code counts in `now`, a copy of the chosen vectors. While nothing is collected, those
 * are the ones that nobody reads. */
static Vectors unread;
static Vectors *chosen = &unread;
static Vectors now;

static void choose(Vectors *vectors)
{
    *chosen = now;
    unread.left = INT64_MAX;
    vectors_grow(vectors);
    chosen = vectors;
    now = *vectors;
}

static void choose_thread(UInt thread)
{
    if (thread && !jr_map_get(&living, thread))
        jr_map_put(&living, &jr_core_allocator, thread,
                   (UWord)vectors_new(thread, interval_size, own, &own->extras[VECTORS_FILE]));
    choose(thread ? (Vectors *)(UWord)jr_map_get(&living, thread) : &unread);
}

static UInt find_block(Addr address, SizeT size)
{
    UInt block = blocks_find(address, size);
    vectors_grow(&now);
    return block;
}

static void end_interval(UWord block)
{
    vectors_end_interval(&now, (UInt)block);
}

static void add_count(IRSB *out, UInt block, IRExpr *amount)
{
    IRExpr *counts = ir_load(out, Ity_I64, ir_word((UWord)&now.counts));
    IRExpr *counter = ir_binary(out, Ity_I64, Iop_Add64, counts, ir_word(block * sizeof(UInt)));
    IRExpr *narrow = ir_assign(out, Ity_I32, IRExpr_Unop(Iop_64to32, amount));
    ir_store(out, counter,
             ir_binary(out, Ity_I32, Iop_Add32, ir_load(out, Ity_I32, counter), narrow));
    IRExpr *at = ir_word((UWord)&now.left);
    IRExpr *left = ir_binary(out, Ity_I64, Iop_Sub64, ir_load(out, Ity_I64, at), amount);
    ir_store(out, at, left);
    ir_call(out, "end_interval", end_interval, mkIRExprVec_1(ir_word(block)),
            ir_binary(out, Ity_I1, Iop_CmpLE64S, left, ir_word(0)));
}

static const BlockCounter block_counter = {find_block, add_count};

static void on_thread_ended(UInt thread)
{
    Vectors *vectors = (Vectors *)(UWord)jr_map_remove(&living, thread);
    if (!vectors)
        return;
    vectors_write_ending(vectors);
    ended_total += vectors_total(vectors);
    vectors_free(vectors);
}

/* Calls `visit`, if any, for each living thread. Sets the clock to all that was counted so far. */
static ULong visit_threads(void (*visit)(Vectors *, const HChar *), const HChar *text)
{
    choose(&unread);
    ULong total = ended_total;
    for (size_t i = 0; i < living.capacity; i++) {
        Vectors *vectors = (Vectors *)(UWord)living.slots[i].value;
        total += vectors ? vectors_total(vectors) : 0;
        if (vectors && visit)
            visit(vectors, text);
    }
    choose_thread(counting_thread());
    return trace_clock.instructions = total;
}

static void on_event(ULong time, const JrFields *fields)
{
    counting_event(time, fields);
    if (fields->kind == JR_RECORD_MARK)
        recording_event(visit_threads(NULL, NULL), fields);
}

static void note_snapshot(Vectors *vectors, const HChar *label)
{
    VG_(umsg)("   thread %u: %'llu\n", vectors->thread, vectors_total(vectors));
    vectors_write_snapshot(vectors, label);
}

static Bool snapshot(const HChar *label)
{
    ULong total = visit_threads(NULL, NULL);
    VG_(umsg)("Snapshot %s: %'llu instructions\n", label, total);
    recording_event(total, &(JrFields){JR_RECORD_MARK, 0, {0}, {label}});
    visit_threads(note_snapshot, label);
    return True;
}

static void discard(Vectors *vectors, const HChar *unused)
{
    (void)unused;
    vectors_free(vectors);
}

static Bool begin(Output *output)
{
    own = output;
    counting_begin(choose_thread);
    visit_threads(discard, NULL);
    jr_map_free(&living, &jr_core_allocator);
    trace_clock.instructions = ended_total = output->recording.position.time;
    blocks_begin(output->ids);
    block_map = (Text){&output->extras[MAP_FILE], output->extras[MAP_FILE].size, False};
    text_take_error();
    return streaming_begin(output);
}

static void write_ending(Vectors *vectors, const HChar *unused)
{
    (void)unused;
    vectors_write_ending(vectors);
}

static void end(Output *output, JrEnd reason, ULong detail)
{
    File *first = &output->extras[VECTORS_FILE];
    ULong total = visit_threads(write_ending, NULL);
    Text map = block_map;
    blocks_write_map(&map);
    text_flush(&map);
    Int error = text_take_error();
    recording_end(error ? JR_END_ERROR : reason, error ? (ULong)error : detail);
    output->ids = blocks_last_id();
    if (VG_(clo_verbosity) > 0) {
        VG_(umsg)("Total instructions: %llu\n", total);
        VG_(umsg)("Wrote %sthe vectors to %s, with .N for thread N,\n", error ? "part of " : "",
                  quote_path(first->path));
        VG_(umsg)("and the blocks' names to %s.\n", quote_path(output->extras[MAP_FILE].path));
    }
    /* A thread that counted nothing has no file. */
    if (reason != JR_END_EXEC && !first->size && first->is_new)
        file_remove(first);
}

static const HChar usage[] =
    "\n  for --mode=bbv:\n"
    "    --bb-out-file=<file>       the vectors; thread N adds .N [bb.out.%p]\n"
    "    --pc-out-file=<file>       each block's address and name [pc.out.%p]\n"
    "    --interval-size=<number>   instructions in a vector [100000000]\n";

static const OptionRule own_options[] = {
    {"--bb-out-file=", "only --mode=bbv writes vectors"},
    {"--pc-out-file=", "only --mode=bbv writes vectors"},
    {"--interval-size=", "only --mode=bbv has intervals"},
    {NULL, NULL},
};

static const OptionRule refused_options[] = {
    {"--min-duration=", "this mode does not time calls"},
    {"--clock=time", "vectors count instructions"},
    {"--max-size=", "this mode's own options set its size"},
    {"--fn-skip=", "a block has no caller to be charged to"},
    {"--obj-skip=", "a block has no caller to be charged to"},
    {"--max-depth=", "a block has no depth"},
    {NULL, NULL},
};

static Bool parse_option(const HChar *argument)
{
    return VG_STR_CLO(argument, "--bb-out-file", files[VECTORS_FILE].pattern) ||
           VG_STR_CLO(argument, "--pc-out-file", files[MAP_FILE].pattern) ||
           VG_BINT_CLO(argument, "--interval-size", interval_size, 1, INTERVAL_SIZE_MOST);
}

static void finish_options(void)
{
    options.clock = JR_CLOCK_INSTR;
    options.tracks_calls = patterns_given != 0;
}

const Mode bbv_mode = {
    .usage = usage,
    .parse_option = parse_option,
    .finish_options = finish_options,
    .own_options = own_options,
    .refused_options = refused_options,
    .extra_files = files,
    .counter = &block_counter,
    .begin = begin,
    .end = end,
    .resume = streaming_resume,
    .enter = counting_enter,
    .exit = counting_exit,
    .jump = counting_jump,
    .run = counting_run,
    .pause = counting_pause,
    .event = on_event,
    .snapshot = snapshot,
    .thread_ended = on_thread_ended,
};
