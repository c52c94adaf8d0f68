/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stacks of a trace that is being played: their frames, and which runs or waits. Part of the
 * player. */
#ifndef JITREG_TRACE_PLAYING_STACKS_H
#define JITREG_TRACE_PLAYING_STACKS_H

#include "jitreg/base/map.h"
#include "jitreg/trace/decoder.h"
#include "jitreg/trace/playing/sink.h"

typedef struct {
    uint32_t function;
    uint32_t flags;
    uint64_t start;
    uint64_t ran_before; /* the stack's running and waiting at `start` */
    uint64_t waited_before;
    uint64_t callees; /* their running time */
    uint64_t joined;  /* how many frames of the file, on top of this one, proved to be part of it */
} JrPlayedFrame;

typedef enum {
    JR_STACK_IDLE,
    JR_STACK_RUNNING,
    JR_STACK_WAITING,
    JR_STACK_SUSPENDED,
} JrStackState;

typedef struct JrPlayedStack {
    JrPlayedTrack track;
    JrPlayedFrame *frames;
    size_t capacity;
    uint32_t depth;
    uint32_t floor;  /* 1 while `hidden` is not 0 */
    uint64_t hidden; /* how many more frames the outermost one stands for */
    JrStackState state;
    uint64_t since;   /* when `stopped` and `waited` were last brought up to date */
    uint64_t stopped; /* all the time for which it did not run */
    uint64_t waited;
    uint64_t wait_reason;
    uint64_t wait_number;
    uint64_t gaps; /* how many the trace had at its last KEY */
    bool listed;   /* among those in use since all were last ended */
    struct JrPlayedStack *next_listed;
} JrPlayedStack;

typedef struct {
    JrPlayedStack *own;
    JrPlayedStack *current;
} JrPlayedThread;

/* Start with zeros, an allocator, and `current` pointing at `nowhere`. */
typedef struct {
    const JrAllocator *allocator;
    JrSink sink;
    uint64_t now;
    JrReadStatus status;
    JrPlayedStack *current;
    JrPlayedStack nowhere; /* current before the first switch, and after a gap */
    JrPlayedStack *listed;
    JrPlayedStack *last_listed;
    JrPlayedStack **by_index;
    size_t by_index_capacity;
    uint32_t count;
    JrMap stack_indexes;
    JrPlayedThread *threads;
    size_t thread_capacity;
    JrMap thread_indexes;
} JrStacks;

/* The stack must be up to date, as a running one always is, and have room for the frame. */
static inline void jr_stack_push(JrPlayedStack *stack, uint64_t now, const JrSink *sink,
                                 uint32_t function, uint32_t flags,
                                 const struct JrValues *arguments)
{
    JrCall call; /* not cleared, as the sink's contract leaves most of it unset */
    call.track = &stack->track;
    call.function = function;
    call.depth = stack->depth++;
    call.flags = flags;
    call.line = 0;
    call.start = now;
    call.sums = NULL;
    call.values = arguments;
    stack->frames[call.depth] =
        (JrPlayedFrame){function, flags, now, now - stack->stopped, stack->waited, 0, 0};
    jr_sink_enter(sink, &call);
}

/* The stack must be up to date, and have a frame. */
static inline void jr_stack_pop(JrPlayedStack *stack, uint64_t now, const JrSink *sink,
                                uint32_t flags, const struct JrValues *result)
{
    uint32_t depth = --stack->depth;
    JrPlayedFrame *frame = &stack->frames[depth];
    uint64_t total = now - stack->stopped - frame->ran_before;
    if (depth)
        frame[-1].callees += total;
    JrCall call = {&stack->track,
                   frame->function,
                   depth,
                   frame->flags | flags,
                   0,
                   frame->start,
                   now,
                   total,
                   total - frame->callees,
                   stack->waited - frame->waited_before,
                   NULL,
                   result};
    jr_sink_exit(sink, &call);
}

/* These act on the current stack, whatever its state. An exit with no frame to end is ignored. */
void jr_stacks_enter(JrStacks *stacks, uint32_t function, uint32_t flags,
                     const struct JrValues *arguments);
void jr_stacks_exit(JrStacks *stacks, const struct JrValues *result);
void jr_stacks_tell(JrStacks *stacks, JrEvent event);

void jr_stacks_switch(JrStacks *stacks, uint64_t thread, uint64_t stack);
void jr_stacks_pause(JrStacks *stacks, uint64_t reason, uint64_t number);
void jr_stacks_drop(JrStacks *stacks, uint64_t stack);

/* Ends every wait, and every frame as cut. */
void jr_stacks_end_all(JrStacks *stacks);

/* Changes to a sink that has heard nothing so far: it gets the open frames as inherited now. */
void jr_stacks_begin(JrStacks *stacks, JrSink sink);

void jr_stacks_free(JrStacks *stacks);

#endif
