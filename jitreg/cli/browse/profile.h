/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the browser knows of the traces, which it reads once, and the sums that it draws from that.
 * A `thread` is one of jr_profile_threads' nodes, or 0 for all. Each sum takes one pass over the
 * calling contexts. */
#ifndef JITREG_CLI_BROWSE_PROFILE_H
#define JITREG_CLI_BROWSE_PROFILE_H

#include "jitreg/cli/reading/code.h"
#include "jitreg/trace/playing/tree.h"

typedef struct {
    JrReading reading;
    JrTree contexts; /* the root's children are threads; empty if `reading.flat` */
    JrCode code;     /* only if `reading.flat` */
} JrProfile;

typedef enum {
    JR_SUM_SELF,
    JR_SUM_TOTAL,
    JR_SUM_CALLS,
    JR_SUM_WAITED,
    JR_SUM_KINDS,
} JrSumKind;

typedef struct {
    uint64_t figures[JR_SUM_KINDS];
    uint32_t function; /* made up for a thread */
    uint32_t node;     /* of a thread, or in a tree */
} JrSum;

/* In no order. `items` is to be freed. */
typedef struct {
    JrSum *items;
    size_t count;
} JrSumList;

typedef struct {
    JrSum own;
    /* The figures are those of the callee when this caller calls it. Recursion counts once. */
    JrSumList callers;
    JrSumList callees;
} JrNeighbours;

/* Ends the program as jr_read does. The profile must stay where it is. */
void jr_profile_read(JrProfile *profile, const JrOptions *options);
void jr_profile_free(JrProfile *profile);

/* Whether the mode records such figures. */
bool jr_profile_has(const JrProfile *profile, JrSumKind kind);

/* All the self time. */
uint64_t jr_profile_whole(const JrProfile *profile, uint32_t thread);

JrSumList jr_profile_functions(const JrProfile *profile, uint32_t thread);
JrNeighbours jr_profile_neighbours(const JrProfile *profile, uint32_t thread, uint32_t function);

/* These two need call stacks. The tree is sorted by total. Unless `top` is 0, it holds only that
 * function and what it calls, from wherever it was called. */
JrSumList jr_profile_threads(const JrProfile *profile);
JrTree jr_profile_tree(const JrProfile *profile, uint32_t thread, uint32_t top);

JrSum jr_sum_of_node(const JrTree *tree, uint32_t node);

#endif
