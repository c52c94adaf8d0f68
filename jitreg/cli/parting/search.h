/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the first entry or exit at which two traces part. Memory grows with threads and the depth
 * of their stacks; the old trace's calls wait in a temporary file while the new one is read. */
#ifndef JITREG_CLI_PARTING_SEARCH_H
#define JITREG_CLI_PARTING_SEARCH_H

#include "jitreg/cli/parting/callees.h"
#include "jitreg/cli/parting/partners.h"
#include "jitreg/cli/parting/steps.h"
#include "jitreg/cli/reading/reading.h"

enum {
    JR_RECENT_MAX = 8
};

typedef enum {
    JR_PARTS_NOWHERE,
    JR_PARTS_IN_CALLEE, /* or one calls where the other returns or has ended */
    JR_PARTS_IN_ARGUMENTS,
    JR_PARTS_IN_RESULT,
    JR_PARTS_IN_RETURNING, /* only one of the two calls returned */
} JrPartingKind;

/* A call, or one end of it. Its values are its own, and may be NULL. */
typedef struct {
    uint32_t function;
    uint32_t depth;
    bool has_entry;
    bool has_exit;
    JrValues *arguments;
    JrValues *result;
} JrSeenCall;

typedef struct {
    JrSeenCall *frames; /* outermost first; function 0 where one is not known */
    size_t depth;
    size_t capacity;
} JrSeenStack;

/* What the two runs of a thread agreed on. */
typedef struct {
    uint64_t calls;
    uint64_t count;                   /* of all that were ever recent */
    JrSeenCall recent[JR_RECENT_MAX]; /* a ring, with the new run's addresses */
} JrHistory;

typedef struct {
    const char *name;
    JrClock clock;
    JrSeenStack *stacks; /* by track */
    size_t capacity;
    /* The rest says where it parts. The stack of that track then ends with the step's own call. */
    uint32_t thread; /* or JR_NO_PARTNER */
    bool has_step;
    JrStep step; /* its values are not kept here */
    JrValues *values;
} JrPartingSide;

typedef struct {
    JrReading reading;
    JrPartners partners;
    JrPartingSide sides[2]; /* old and new */
    JrPartingKind kind;
    size_t argument;    /* the index of the first that differs */
    JrHistory *history; /* of the thread that parts */
    uint64_t calls;     /* that agreed, in all threads */
    uint64_t compared;  /* entries and exits with values in both traces */
    uint64_t one_sided; /* and in only one */
    /* Its own. */
    bool is_new;
    bool exact_names;
    JrCallees callees;
    JrSteps *steps;
    JrMap histories; /* by the old thread */
} JrParting;

/* Reads the two traces of `options`. */
void jr_parting_search(JrParting *parting, const JrOptions *options);
void jr_parting_free(JrParting *parting);

#endif
