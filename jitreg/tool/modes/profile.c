/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --mode=profile: calls and costs add up on a calling-context tree, with a root for each thread.
 *
 * A frame's `data` is its caller's node, and its `time` is when it began by its stack's clock,
 * which stands still while the stack does. */
#include "jitreg/tool/record/mode.h"

#include "pub_tool_mallocfree.h"

#include "jitreg/tool/instrument/quick.h"
#include "jitreg/tool/modes/contexts.h"
#include "jitreg/tool/modes/profile_doubts.h"
#include "jitreg/tool/modes/snapshots.h"
#include "jitreg/tool/symbols/functions.h"

enum {
    FOLD_DEPTH = 128
};

/* As a frame's time: the first with the address of its Doubts added, or the second. */
#define DOUBTFUL (UINT64_C(1) << 63)
#define INHERITED UINT64_MAX

/* Where a stack stands. */
typedef struct {
    uint64_t node;
    uint64_t charged; /* its nodes have their time up to here */
    uint64_t stopped; /* how far its clock is behind */
} Position;

static StackState *running;
static Position here; /* the running stack's */

/* NULL if it has none. */
static Doubts *doubts_of(const JrFrame *frame)
{
    Bool has_some = frame->time >= DOUBTFUL && frame->time != INHERITED;
    return has_some ? (Doubts *)(Addr)(frame->time - DOUBTFUL) : NULL;
}

/* The frame ends, or goes on in a function that is surely another. */
static void end_doubts(const JrFrame *frame, uint64_t time)
{
    if (!doubts_of(frame))
        return;
    doubts_leave(doubts_of(frame), 0, time - here.stopped);
    doubts_free(doubts_of(frame));
}

INLINE JrCallNode *charge(uint64_t time)
{
    JrCallNode *node = &contexts.nodes[here.node];
    node->self += time - here.charged;
    here.charged = time;
    return node;
}

INLINE void descend(JrFrame *frame, uint32_t child, uint64_t time)
{
    charge(time);
    frame->data = here.node;
    frame->time = time - here.stopped;
    here.node = child;
}

/* The frame has been one whole call, of a function that is not in doubt. */
INLINE void ascend(const JrFrame *frame, uint64_t time)
{
    JrCallNode *node = charge(time);
    here.node = frame->data;
    uint64_t took = time - here.stopped - frame->time;
    node->whole_calls++;
    node->whole_total += took;
    node->shortest = VG_MIN(node->shortest, took);
    node->longest = VG_MAX(node->longest, took);
}

/* While guest code runs, the clock is never behind `here.charged`. */
INLINE bool enter_quickly(JrFrame *frame, UWord function, JrClock clock)
{
    uint32_t child = jr_call_tree_child_quickly(&contexts, here.node, function);
    if (UNLIKELY(!child))
        return false;
    descend(frame, child, quick_time(clock));
    contexts.nodes[child].calls++;
    return true;
}

INLINE bool exit_quickly(JrFrame *frame, JrClock clock)
{
    if (UNLIKELY(frame->time >= DOUBTFUL))
        return false;
    ascend(frame, quick_time(clock));
    return true;
}

/* The frame has just been entered. */
static void arrive_in_doubt(JrFrame *frame, Doubts *doubts, UInt from)
{
    doubts_arrive(doubts, (UInt)here.node, from, here.charged - here.stopped);
    frame->time = DOUBTFUL + (Addr)doubts;
}

static void on_enter(JrFrame *frame, UInt function, ULong time, Bool is_call)
{
    UInt child = jr_call_tree_child_quickly(&contexts, here.node, function);
    descend(frame, child ? child : contexts_child((UInt)here.node, function),
            VG_MAX(time, here.charged));
    if (is_call && (functions[function].arrival & JR_ARRIVAL_NESTED)) {
        arrive_in_doubt(frame, doubts_new(), frame[-1].shown);
        return;
    }
    contexts.nodes[here.node].calls += is_call;
    frame->time = is_call ? frame->time : INHERITED;
}

static void on_leave(JrFrame *frame, ULong time)
{
    time = VG_MAX(time, here.charged);
    if (frame->time < DOUBTFUL) {
        ascend(frame, time);
        return;
    }
    charge(time);
    here.node = frame->data;
    end_doubts(frame, time);
}

static void on_jump(JrFrame *frame, UInt function, ULong time)
{
    UInt from = frame->shown;
    if (!functions[from].is_provisional && !functions[function].was_provisional) {
        on_leave(frame, time);
        on_enter(frame, function, time, True);
        return;
    }
    time = VG_MAX(time, here.charged);
    Doubts *doubts = doubts_of(frame);
    if (!doubts) {
        doubts = doubts_new();
        if (frame->time != INHERITED)
            doubts_called(doubts, (UInt)here.node, frame->time);
    }
    doubts_leave(doubts, function, time - here.stopped);
    frame->time = INHERITED;
    on_leave(frame, time);
    on_enter(frame, function, time, False);
    arrive_in_doubt(frame, doubts, from);
}

INLINE bool jump_quickly(JrFrame *frame, UWord function, JrClock clock)
{
    on_jump(frame, (UInt)function, quick_time(clock));
    return true;
}

DEFINE_QUICK_HELPERS(timed, JR_CLOCK_TIME);
DEFINE_QUICK_HELPERS(counted, JR_CLOCK_INSTR);

static void stop_running(ULong time)
{
    if (!running)
        return;
    charge(VG_MAX(time, here.charged));
    *(Position *)running->data = here;
    running = NULL;
}

static void on_run(StackState *state, ULong time)
{
    stop_running(time);
    UInt root = contexts_child(0, state->thread);
    if (!state->data) {
        state->data = VG_(malloc)("jitreg.position", sizeof here);
        *(Position *)state->data = (Position){root, time, 0};
    }
    running = state;
    here = *(Position *)state->data;
    time = VG_MAX(time, here.charged);
    here.stopped += time - here.charged;
    here.charged = time;
    if (contexts.paths[here.node].root == root)
        return;
    /* A fibre has come from another thread. */
    here.node = root;
    for (JrFrame *frame = state->stack->frames + 1; frame <= state->stack->top; frame++) {
        frame->data = here.node;
        here.node = frame->shown ? contexts_child((UInt)here.node, frame->shown) : here.node;
    }
}

static void on_pause(ULong time, JrPause reason, UInt syscall)
{
    (void)reason, (void)syscall;
    stop_running(time);
}

static void on_waited(StackState *state, ULong until)
{
    contexts.nodes[((Position *)state->data)->node].waited += until - state->since;
}

static void on_forget(StackState *state)
{
    if (state == running)
        stop_running(0);
    for (JrFrame *frame = state->stack->top; frame > state->stack->frames; frame--) {
        if (frame->shown && doubts_of(frame)) {
            doubts_free(doubts_of(frame));
            frame->time = INHERITED;
        }
    }
}

static void on_event(ULong time, const JrFields *fields)
{
    if (fields->kind == JR_RECORD_STOP)
        stop_running(time);
    if (fields->kind == JR_RECORD_CUT && running && !doubts_of(running->stack->top))
        running->stack->top->time = INHERITED;
}

static void write_cost(UInt id, const JrCallNode *node)
{
    jr_encode_record(
        &recording_encoder, 0,
        &(JrFields){JR_RECORD_COST,
                    9,
                    {contexts.nodes[contexts.paths[id].root].function, contexts_id(id), node->calls,
                     node->self, node->waited, node->whole_calls ? node->shortest : 0,
                     node->longest, node->whole_calls, node->whole_total},
                    {NULL}});
}

static void write_tree(void)
{
    ULong now = clock_now();
    if (running)
        charge(VG_MAX(now, here.charged));
    stacks_settle(now);
    /* In this order, whatever part of it fits on the disk has figures and their names. */
    for (UInt id = 1; id <= contexts.count; id++) {
        /* A root's own time belongs to no frame that the filters let through. */
        if (!contexts.nodes[id].parent)
            continue;
        functions_write_early(contexts.nodes[id].function);
        contexts_write(id);
        write_cost(id, &contexts.nodes[id]);
    }
    doubts_write(write_cost);
    functions_write_all();
}

static Bool begin(Output *output)
{
    static const SnapshotSource source = {write_tree, stacks_list_frames};
    running = NULL;
    doubts_clear();
    contexts_begin(output, FOLD_DEPTH);
    return snapshots_begin(output, &source);
}

static void end(Output *output, JrEnd reason, ULong detail)
{
    snapshots_end(output, reason, detail);
    contexts_end(output);
}

static const HChar usage[] =
    "\n  for --mode=profile and --mode=sample:\n"
    "    --max-contexts=<number>    the rest go to <too many contexts> [4000000]\n";

static const OptionRule own_options[] = {
    {CONTEXTS_OPTION_RULE},
    {NULL, NULL},
};

static const OptionRule refused_options[] = {
    {"--max-size=", "this mode's own options set its size"},
    {NULL, NULL},
};

const Mode profile_mode = {
    .product = "the profile",
    .usage = usage,
    .parse_option = contexts_parse_option,
    .own_options = own_options,
    .refused_options = refused_options,
    .quick = {[JR_CLOCK_TIME] = &timed, [JR_CLOCK_INSTR] = &counted},
    .begin = begin,
    .end = end,
    .resume = snapshots_resume,
    .enter = on_enter,
    .exit = on_leave,
    .jump = on_jump,
    .run = on_run,
    .pause = on_pause,
    .event = on_event,
    .snapshot = snapshots_take,
    .waited = on_waited,
    .forget = on_forget,
};
