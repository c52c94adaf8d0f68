/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Plays the traces on a command line into a command, through the filters. */
#ifndef JITREG_CLI_READING_READING_H
#define JITREG_CLI_READING_READING_H

#include "jitreg/cli/options/options.h"
#include "jitreg/trace/playing/player.h"

typedef struct JrReading JrReading;

typedef enum {
    JR_NEEDS_CALLS,    /* single ones, or sums */
    JR_NEEDS_TOTALS,   /* the same, or sums by function with no callers */
    JR_NEEDS_CODE,     /* a file of code mode */
    JR_NEEDS_TIMELINE, /* single calls */
    JR_NEEDS_EVENTS,   /* single calls, or a file of marks alone */
    JR_NEEDS_NOTHING,  /* and each trace stands alone, so that their clocks may differ */
} JrNeeds;

typedef struct {
    JrNeeds needs;
    bool split_lines; /* see JrPlayOptions */
    bool aligns;      /* wants `offset` */
    JrSink sink;
    JrPackedPlayer *play_packed; /* see JrPlayOptions */
    /* Around each trace, with the sink's context. Either may be NULL. */
    void (*begin)(void *context);
    void (*end)(void *context);
} JrConsumer;

struct JrReading {
    JrFunctions functions; /* of all traces so far */
    size_t count;          /* how many were opened */
    JrClock clock;
    JrMode mode;  /* the first one's */
    bool sampled; /* so calls are not counted */
    bool flat;    /* some are of code mode, so that callers and totals are not known */
    bool complete;
    bool several;
    const char *command; /* the first one's */
    /* If set, it is called as each trace ends, whatever the consumer. */
    void (*observe)(void *observer, const JrReading *reading);
    void *observer;
    /* Valid from `begin` to `end`; `played` at `end` only. */
    const char *name;
    const char *label; /* "process 123 (rank.0)", escaped */
    uint64_t offset;   /* by how much real time its clock started after the earliest one's */
    JrTrace trace;
    JrPlayed played;
};

JrReading jr_reading_new(void);
void jr_reading_free(JrReading *reading);

/* Warns of what is missing from a trace. Ends the program if one cannot be read, does not suit the
 * consumer, or cannot be added to those before it. May be called again with other traces. */
void jr_read(JrReading *reading, const JrOptions *options, JrConsumer consumer);

/* A made-up function that stands for a group of calls, such as a thread's. */
uint32_t jr_reading_group(JrReading *reading, const char *name);

/* The same for a source line. `file` is a text. */
uint32_t jr_reading_line(JrReading *reading, uint32_t file, uint64_t line);

/* With its process, if there are several; to be freed. */
char *jr_reading_thread_name(const JrReading *reading, uint32_t thread);

#endif
