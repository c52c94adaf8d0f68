/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One thread's latest events, and the trace that several such rings make together.
 *
 * A ring holds *runs*: stretches of one thread on one stack. A run's description follows its
 * events, so it outlasts them. Exits name their function, so a snapshot can undo the events of each
 * stack, newest first, and so learn the stack at the oldest. */
#ifndef JITREG_TRACE_RING_H
#define JITREG_TRACE_RING_H

#include "jitreg/base/alloc.h"
#include "jitreg/trace/encoder.h"

/* A word is, from the lowest bit up, its kind, a function, and a step of the clock. */
typedef enum {
    JR_RING_ENTER,
    JR_RING_EXIT,
    JR_RING_INHERIT,
    JR_RING_JUMP,    /* an exit that the next word's entry replaces */
    JR_RING_ABANDON, /* a frame that was open when its stack's recording ended */
    JR_RING_STEP,
    JR_RING_RECORD, /* both ends of a record; the function's bits count the words between */
} JrRingKind;

enum {
    JR_RING_FUNCTION_SHIFT = 3,
    JR_RING_STEP_SHIFT = 29,
    JR_RING_LEAST = 4096, /* bytes */
};

/* Set `words`, `next` and `end`; zero the rest. */
typedef struct {
    uint64_t *next;
    uint64_t *end;
    uint64_t time;
    uint64_t *words;
    uint64_t laps;
    uint64_t run_start; /* as a count of all words ever put */
} JrRing;

/* A *life* is one stack from when collection first sees it until it is dropped or collection stops.
 */
typedef struct {
    uint64_t order; /* among the runs of all rings */
    uint64_t life;  /* not 0 */
    uint64_t turn;  /* counts the life's runs from 0 */
    uint64_t stops; /* how often collection had stopped before */
    uint32_t thread;
    uint32_t stack;
    uint32_t ending; /* JrRunEnding */
    uint32_t syscall;
} JrRun;

typedef enum {
    JR_RUN_PAUSED,                        /* plus a JrPause */
    JR_RUN_SWITCHED = JR_PAUSE_ENDED + 1, /* or it goes on in the next run */
    JR_RUN_ABANDONED,                     /* the life's last run, with only abandoned frames */
} JrRunEnding;

static inline bool jr_ring_put_quickly(JrRing *ring, JrRingKind kind, uint64_t function,
                                       uint64_t time)
{
    uint64_t step = time - ring->time;
    if (__builtin_expect(ring->next == ring->end || step >> (64 - JR_RING_STEP_SHIFT), 0))
        return false;
    ring->time = time;
    *ring->next++ = step << JR_RING_STEP_SHIFT | function << JR_RING_FUNCTION_SHIFT | kind;
    return true;
}

/* A time earlier than the last is raised to it. */
void jr_ring_put(JrRing *ring, JrRingKind kind, uint32_t function, uint64_t time);

/* Takes an event with at most one text. One that would fill the ring is left out. */
void jr_ring_put_record(JrRing *ring, uint64_t time, const JrFields *fields);

void jr_ring_begin_run(JrRing *ring, uint64_t time);
void jr_ring_end_run(JrRing *ring, uint64_t time, const JrRun *run);

/* How many words have ever been put. */
static inline uint64_t jr_ring_position(const JrRing *ring)
{
    return ring->laps * (uint64_t)(ring->end - ring->words) + (uint64_t)(ring->next - ring->words);
}

/* The time from which the ring holds every event; 0 if it has lost none. Its last run must have
 * ended. */
uint64_t jr_ring_reach(const JrRing *ring);

/* A life that has not ended: how many runs it has had, and its open frames, outermost first. */
typedef struct {
    uint64_t turns;
    size_t depth;
    const uint32_t *functions;
} JrOpenLife;

typedef struct {
    const JrAllocator *allocator;
    JrRing *const *rings; /* each with its last run ended */
    size_t count;
    /* False if the life has ended. What it gives must last until its next call. */
    bool (*find_life)(void *context, uint64_t life, JrOpenLife *found);
    void *context;
} JrRingSet;

/* Encodes all that the rings hold, in order of time. Each stack begins with all its open frames.
 * False, with nothing encoded, when memory runs out. */
bool jr_rings_encode(const JrRingSet *set, JrEncoder *encoder);

/* The hook that the encoder must have for that. */
size_t jr_rings_list_frames(void *context, const JrEncodedStack *track, uint32_t *listed,
                            uint64_t *depth);

/* ---- Between ring.c and ring_snapshot.c ---- */

/* The last words of a run. */
typedef struct {
    uint64_t start;
    uint64_t end_time;
    JrRun run;
} JrRunRecord;

#endif
