/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a consumer of a played trace is told. On each stack, enters and exits are well nested, every
 * enter gets its exit, and time never goes back. Pointers are valid during the callback only. */
#ifndef JITREG_TRACE_PLAYING_SINK_H
#define JITREG_TRACE_PLAYING_SINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A thread's own stack, or a fibre. */
typedef struct {
    uint32_t index;  /* counts from 0 without gaps in each trace, for a sink's own arrays */
    uint32_t thread; /* that runs it, or last did; 0 before the first switch */
    uint32_t fibre;  /* its number in the trace, or 0 for the thread's own stack */
} JrPlayedTrack;

/* The sums for a calling context. */
typedef struct {
    uint64_t calls;
    uint64_t self;
    uint64_t total;
    uint64_t waited; /* in it and in its callees */
    /* The rest is about the calls that were seen from entry to return, and 0 if there are none. */
    uint64_t whole_calls;
    uint64_t whole_total;
    uint64_t shortest;
    uint64_t longest;
} JrFigures;

enum {
    JR_CALL_INHERITED = 1, /* its start was not seen, so it does not count as a call */
    JR_CALL_CUT = 2,       /* its return was not seen; set on exit only */
    JR_CALL_CONTINUED = 4, /* with INHERITED: a call that began in other code goes on here */
};

typedef struct {
    const JrPlayedTrack *track;
    uint32_t function;
    uint32_t depth; /* from 0 */
    uint32_t flags;
    /* Only for samples played with `split_lines`: a made-up function whose file and line are where
     * the frame stood, or 0. */
    uint32_t line;
    uint64_t start;
    /* The rest is set on exit only. */
    uint64_t end;
    uint64_t total; /* running, with callees */
    uint64_t self;
    uint64_t waited; /* paused, with callees */
    /* In a profile or sample file, one enter and exit stand for all the calls in a context, which
     * this counts; `start` and `end` are 0. NULL in a trace. */
    const JrFigures *sums;
    /* From values.h: on enter the arguments, and on exit the result. NULL if not recorded. */
    const struct JrValues *values;
} JrCall;

/* How many calls an exit stands for. */
static inline uint64_t jr_call_count(const JrCall *call)
{
    return call->sums ? call->sums->calls : !(call->flags & JR_CALL_INHERITED);
}

typedef enum {
    JR_EVENT_MARK,    /* text */
    JR_EVENT_WAIT,    /* reason: JrPause; number: the system call */
    JR_EVENT_WAKE,    /* the same, and `since`; each wait gets one */
    JR_EVENT_FIBRE,   /* the thread moves to this track */
    JR_EVENT_CODE,    /* reason: JrCodeChange; text; address; number: the size; old_address */
    JR_EVENT_START,   /* of collection */
    JR_EVENT_STOP,    /* of collection */
    JR_EVENT_GAP,     /* events were lost here */
    JR_EVENT_SAMPLE,  /* number: resident KiB; the stack comes later, among the sums */
    JR_EVENT_SUSPEND, /* the thread leaves this track for another */
    JR_EVENT_RESUME,  /* `since`; each suspension gets one, if only because the track ends */
    JR_EVENT_CHARGE, /* to the top frame; reason: the counter; text: its name; number: the amount */
} JrEventKind;

typedef struct {
    JrEventKind kind;
    const JrPlayedTrack *track;
    uint32_t depth; /* that a call would have */
    uint64_t time;
    uint64_t since;
    uint64_t reason;
    uint64_t number;
    uint64_t address;
    uint64_t old_address;
    const char *text; /* escaped */
} JrEvent;

/* Any callback may be NULL. */
typedef struct {
    void (*enter)(void *context, const JrCall *call);
    void (*exit)(void *context, const JrCall *call);
    void (*event)(void *context, const JrEvent *event);
    void *context;
} JrSink;

static inline void jr_sink_enter(const JrSink *sink, const JrCall *call)
{
    if (sink->enter)
        sink->enter(sink->context, call);
}

static inline void jr_sink_exit(const JrSink *sink, const JrCall *call)
{
    if (sink->exit)
        sink->exit(sink->context, call);
}

static inline void jr_sink_event(const JrSink *sink, const JrEvent *event)
{
    if (sink->event)
        sink->event(sink->context, event);
}

#endif
