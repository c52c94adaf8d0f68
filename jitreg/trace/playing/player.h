/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The second pass over a trace, which turns its operations into well-nested calls.
 * Memory grows with stacks, their depth and a profile's contexts, and never with events. */
#ifndef JITREG_TRACE_PLAYING_PLAYER_H
#define JITREG_TRACE_PLAYING_PLAYER_H

#include "jitreg/trace/playing/sink.h"
#include "jitreg/trace/trace.h"

/* The clock stops here, some 292 years in. */
#define JR_TIME_MAX (UINT64_MAX >> 1)

struct JrPackedSpan;

/* Calls jr_play_packed with the same sink as jr_play was given, spelt out. */
typedef void JrPackedPlayer(void *context, struct JrPackedSpan *span);

typedef struct {
    /* Only what happens from `from` to `to`, both included, is told. Frames that are open at the
     * edges are inherited or cut there. */
    uint64_t from;
    uint64_t to;
    /* The frames of samples are told apart by their source lines; see JrCall's `line`. */
    bool split_lines;
    bool tells_charges;          /* otherwise the sink gets no JR_EVENT_CHARGE */
    JrPackedPlayer *play_packed; /* only for speed; may be NULL */
} JrPlayOptions;

#define JR_PLAY_ALL ((JrPlayOptions){.to = JR_TIME_MAX})

typedef struct {
    uint64_t end_time; /* the clock at the end of the file or of the range */
    uint64_t starts;   /* of collection */
    bool has_calls;    /* or sums; before the end of the range */
    bool stopped_early;
} JrPlayed;

/* Damage is no failure: it is stepped over and kept in `trace->damage`. Every enter gets its exit
 * whatever the status. A trace may be played many times. */
JrReadStatus jr_play(JrTrace *trace, JrPlayOptions options, JrSink sink, JrPlayed *played);

#endif
