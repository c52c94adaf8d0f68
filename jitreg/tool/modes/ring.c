/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --mode=ring: each thread keeps its latest events in memory. */
#include "jitreg/tool/record/mode.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"

#include "jitreg/base/map.h"
#include "jitreg/base/quantity.h"
#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/core_access.h"
#include "jitreg/tool/instrument/quick.h"
#include "jitreg/tool/modes/ring_shortfall.h"
#include "jitreg/tool/modes/snapshots.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/patterns.h"
#include "jitreg/tool/symbols/functions.h"
#include "jitreg/trace/ring.h"

enum {
    ENDED_THREADS_KEPT = 16
};

static uint64_t ring_size = 1 << 20;
static UInt max_snapshots = 20;

static JrMap rings; /* by thread */
static UInt *ended; /* threads that still have rings, oldest first */
static size_t ended_count;
static size_t ended_capacity;

static JrMap lives; /* to their stacks. A stack's `data` is the JrRun of its next or present run */
static ULong last_life;
static ULong last_order;
static ULong stops;
static ULong stop_time;

/* While a run is open, a copy of its thread's ring, for the quick helpers to find at once. */
static JrRing open_ring;
static StackState *running;

static HChar *slow_label;  /* of a snapshot that is due */
static SlowCall slow_call; /* that set it off */

/* Only a new thread displaces them, as all threads end just before the last snapshot. */
static void free_ended_rings(void)
{
    if (ended_count <= ENDED_THREADS_KEPT)
        return;
    size_t surplus = ended_count - ENDED_THREADS_KEPT;
    for (size_t i = 0; i < surplus; i++)
        VG_(free)((void *)(UWord)jr_map_remove(&rings, ended[i]));
    ended_count -= surplus;
    jr_move(ended, ended + surplus, ended_count * sizeof *ended);
}

static JrRing *ring_of(UInt thread)
{
    JrRing *ring = (JrRing *)(UWord)jr_map_get(&rings, thread);
    if (!ring) {
        free_ended_rings();
        ring = VG_(malloc)("jitreg.ring", sizeof *ring + ring_size);
        uint64_t *words = (uint64_t *)(ring + 1);
        *ring = (JrRing){words, words + ring_size / sizeof *words, .words = words};
        jr_map_put(&rings, &jr_core_allocator, thread, (UWord)ring);
    }
    return ring;
}

static void begin_run(StackState *state, UInt thread, ULong time)
{
    running = state;
    ((JrRun *)state->data)->thread = thread;
    open_ring = *ring_of(thread);
    jr_ring_begin_run(&open_ring, time);
}

static void end_run(ULong time, UInt ending, UInt syscall)
{
    if (!running)
        return;
    JrRun *run = running->data;
    run->order = ++last_order;
    run->ending = ending;
    run->syscall = syscall;
    jr_ring_end_run(&open_ring, time, run);
    run->turn++;
    *ring_of(run->thread) = open_ring;
    running = NULL;
}

static void on_run(StackState *state, ULong time)
{
    end_run(time, JR_RUN_SWITCHED, 0);
    if (!state->data) {
        state->data = VG_(malloc)("jitreg.life", sizeof(JrRun));
        *(JrRun *)state->data =
            (JrRun){.life = ++last_life, .stops = stops, .stack = state->encoded.id};
        jr_map_put(&lives, &jr_core_allocator, last_life, (UWord)state);
    }
    begin_run(state, state->thread, time);
}

static void on_pause(ULong time, JrPause reason, UInt syscall)
{
    end_run(time, JR_RUN_PAUSED + reason, syscall);
}

static void on_forget(StackState *state)
{
    JrRun *run = state->data;
    StackState *interrupted = running == state ? NULL : running;
    /* Frames that --min-duration holds back may yet be shown with earlier times. */
    ULong now = running && options.min_duration ? open_ring.time : clock_now();
    end_run(now, JR_RUN_SWITCHED, 0);
    run->stops = stops;
    if (jr_map_remove(&lives, run->life)) {
        begin_run(state, recorder.thread, now);
        for (const JrFrame *frame = state->stack->top; frame > state->stack->frames; frame--) {
            if (frame->shown)
                jr_ring_put(&open_ring, JR_RING_ABANDON, frame->shown, now);
        }
        end_run(now, JR_RUN_ABANDONED, 0);
    }
    if (interrupted)
        begin_run(interrupted, interrupted->thread, now);
}

static void on_thread_ended(UInt thread)
{
    if (jr_map_get(&rings, thread) &&
        JR_RESERVE(&jr_core_allocator, ended, ended_capacity, ended_count + 1))
        ended[ended_count++] = thread;
}

/* Late names can be read only outside guest code, so the thread is made to leave it at once. */
static void check_duration(const JrFrame *frame, ULong time)
{
    static UInt taken;
    if (!(functions[frame->shown].patterns & 1 << PATTERN_SLOW) || slow_label)
        return;
    const HChar *name = functions_name(frame->shown);
    if (time - frame->time <= patterns_slow_limit(name) || taken > max_snapshots)
        return;
    if (taken++ == max_snapshots) {
        VG_(umsg)("Warning: no more slow calls are kept; --max-snapshots=%u.\n", max_snapshots);
        return;
    }
    slow_label = VG_(malloc)("jitreg.label", jr_length(name) + 64);
    VG_(sprintf)(slow_label, "%s took %llu %s", name, time - frame->time,
                 options.clock == JR_CLOCK_INSTR ? "instructions" : "ns");
    slow_call = (SlowCall){frame->shown, recorder.thread, frame->time, time, frame->data};
    core_stop_guest_code();
}

static void take_due_snapshot(Bool has_stopped, ULong blocks)
{
    (void)blocks;
    if (!slow_label || !has_stopped)
        return;
    snapshots_take(slow_label);
    VG_(free)(slow_label);
    slow_label = NULL;
}

static void on_enter(JrFrame *frame, UInt function, ULong time, Bool is_call)
{
    frame->time = time;
    frame->data = shortfall_place(&open_ring, recorder.thread);
    jr_ring_put(&open_ring, is_call ? JR_RING_ENTER : JR_RING_INHERIT, function, time);
}

static void on_leave(JrFrame *frame, ULong time)
{
    jr_ring_put(&open_ring, JR_RING_EXIT, frame->shown, time);
    check_duration(frame, time);
}

static void on_jump(JrFrame *frame, UInt function, ULong time)
{
    jr_ring_put(&open_ring, JR_RING_JUMP, frame->shown, time);
    check_duration(frame, time);
    on_enter(frame, function, time, True);
}

static void on_event(ULong time, const JrFields *fields)
{
    if (fields->kind == JR_RECORD_STOP) {
        end_run(time, JR_RUN_SWITCHED, 0);
        stop_time = time;
        stops++;
    } else if (running &&
               (fields->kind == JR_RECORD_MARK || fields->kind == JR_RECORD_CODE ||
                fields->kind == JR_RECORD_CONTINUE || fields->kind == JR_RECORD_CUT ||
                fields->kind == JR_RECORD_ARGUMENT || fields->kind == JR_RECORD_RESULT)) {
        jr_ring_put_record(&open_ring, time, fields);
    }
}

INLINE bool enter_quickly(JrFrame *frame, UWord function, JrClock clock)
{
    (void)frame;
    return jr_ring_put_quickly(&open_ring, JR_RING_ENTER, function, quick_time(clock));
}

INLINE bool exit_quickly(JrFrame *frame, JrClock clock)
{
    return jr_ring_put_quickly(&open_ring, JR_RING_EXIT, frame->shown, quick_time(clock));
}

INLINE bool jump_quickly(JrFrame *frame, UWord function, JrClock clock)
{
    on_jump(frame, (UInt)function, quick_time(clock));
    return true;
}

DEFINE_QUICK_HELPERS(timed, JR_CLOCK_TIME);
DEFINE_QUICK_HELPERS(counted, JR_CLOCK_INSTR);

static bool find_life(void *context, uint64_t life, JrOpenLife *found)
{
    (void)context;
    static uint32_t *open;
    static size_t capacity;
    const StackState *state = (const StackState *)(UWord)jr_map_get(&lives, life);
    if (!state ||
        !jr_grow(&jr_core_allocator, &open, &capacity, state->stack->capacity, sizeof *open))
        return false;
    *found = (JrOpenLife){((const JrRun *)state->data)->turn, 0, open};
    for (const JrFrame *frame = state->stack->frames + 1; frame <= state->stack->top; frame++) {
        if (frame->shown)
            open[found->depth++] = frame->shown;
    }
    return true;
}

/* A busy thread's events reach back less far than an idle one's. */
static void note_reach(const JrRingSet *set)
{
    ULong latest = 0;
    for (size_t i = 0; i < set->count; i++) {
        ULong reach = jr_ring_reach(set->rings[i]);
        latest = VG_MAX(latest, reach);
    }
    HChar number[24];
    VG_(sprintf)(number, "%llu", latest);
    recording_info("reach", number);
}

static void write_rings(void)
{
    StackState *interrupted = running;
    ULong now = clock_now();
    end_run(now, JR_RUN_SWITCHED, 0);
    JrRing **all = VG_(malloc)("jitreg.rings", (rings.count + 1) * sizeof(JrRing *));
    JrRingSet set = {&jr_core_allocator, all, 0, find_life, NULL};
    for (size_t i = 0; i < rings.capacity; i++) {
        if (rings.slots[i].value)
            all[set.count++] = (JrRing *)(UWord)rings.slots[i].value;
    }
    functions_write_all();
    note_reach(&set);
    if (slow_label && jr_map_get(&rings, slow_call.thread))
        shortfall_report(&slow_call, ring_of(slow_call.thread));
    jr_rings_encode(&set, &recording_encoder);
    if (stops && !recorder.collecting)
        recording_event(stop_time, &(JrFields){.kind = JR_RECORD_STOP});
    VG_(free)(all);
    if (interrupted)
        begin_run(interrupted, interrupted->thread, now);
}

static Bool begin(Output *output)
{
    static const SnapshotSource source = {write_rings, jr_rings_list_frames};
    for (size_t i = 0; i < rings.capacity; i++)
        jr_free(&jr_core_allocator, (void *)(UWord)rings.slots[i].value);
    jr_map_free(&rings, &jr_core_allocator);
    jr_map_free(&lives, &jr_core_allocator);
    ended_count = stops = 0;
    running = NULL;
    return snapshots_begin(output, &source);
}

static const HChar usage[] =
    "\n  for --mode=ring:\n"
    "    --ring-size=<size>         for each thread; an event takes 8 bytes [1M]\n"
    "    --snapshot-slower-than=<glob>:<duration>  keep a snapshot of each slower call\n"
    "    --max-snapshots=<number>   of slow calls [20]\n";

static const OptionRule own_options[] = {
    {"--values=", "only --mode=trace and --mode=ring keep single calls"},
    {"--ring-size=", "only --mode=ring has rings"},
    {"--snapshot-slower-than=", "only --mode=ring keeps slow calls"},
    {"--max-snapshots=", "only --mode=ring takes snapshots unasked"},
    {NULL, NULL},
};

static const OptionRule refused_options[] = {
    {"--max-size=", "this mode's own options set its size"},
    {NULL, NULL},
};

static Bool parse_option(const HChar *argument)
{
    const HChar *text = NULL;
    if (!VG_STR_CLO(argument, "--ring-size", text))
        return VG_BINT_CLO(argument, "--max-snapshots", max_snapshots, 1, 1000000);
    if (!jr_parse_size(text, &ring_size) || ring_size < JR_RING_LEAST || ring_size > RING_SIZE_MOST)
        VG_(fmsg_bad_option)(argument, "Give a size from 4K to 1G, such as 16M.\n");
    return True;
}

const Mode ring_mode = {
    .product = "the latest events",
    .usage = usage,
    .parse_option = parse_option,
    .own_options = own_options,
    .refused_options = refused_options,
    .quick = {[JR_CLOCK_TIME] = &timed, [JR_CLOCK_INSTR] = &counted},
    .begin = begin,
    .end = snapshots_end,
    .resume = snapshots_resume,
    .enter = on_enter,
    .exit = on_leave,
    .jump = on_jump,
    .run = on_run,
    .pause = on_pause,
    .event = on_event,
    .snapshot = snapshots_take,
    .forget = on_forget,
    .thread_ended = on_thread_ended,
    .poll = take_due_snapshot,
};
