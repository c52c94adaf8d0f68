/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Plays the traces on a command line into a command, through the filters. */
#ifndef JITREG_CLI_READING_H
#define JITREG_CLI_READING_H

#include "jitreg/cli/options.h"
#include "jitreg/trace/player.h"

typedef struct JrReading JrReading;

typedef enum {
    JR_NEEDS_CALLS,    /* single ones, or sums */
    JR_NEEDS_TIMELINE, /* single calls */
    JR_NEEDS_NOTHING,  /* and each trace stands alone, so that their clocks may differ */
} JrNeeds;

typedef struct {
    JrNeeds needs;
    bool split_lines; /* see JrPlayOptions */
    JrSink sink;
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
    bool complete;
    /* Valid from `begin` to `end`; `played` at `end` only. */
    bool several;
    const char *name;
    JrTrace trace;
    JrPlayed played;
};

JrReading jr_reading_new(void);
void jr_reading_free(JrReading *reading);

/* Warns of what is missing from a trace. Ends the program if one cannot be read, does not suit the
 * consumer, or cannot be added to those before it. May be called again with other traces. */
void jr_read(JrReading *reading, const JrOptions *options, JrConsumer consumer);

#endif
