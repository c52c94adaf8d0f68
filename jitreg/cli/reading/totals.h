/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sums calls by function, or by a group of functions. `total` counts recursion once. */
#ifndef JITREG_CLI_READING_TOTALS_H
#define JITREG_CLI_READING_TOTALS_H

#include "jitreg/cli/reading/reading.h"

typedef enum {
    JR_BY_FUNCTION,
    JR_BY_OBJECT,
    JR_BY_THREAD,
    JR_BY_LINE,
    JR_BY_PROCESS,
    JR_BY_INLINE, /* these three only through code/groups.h */
    JR_BY_OPCODE,
    JR_BY_EMITTER,
    JR_BY_CATEGORY,
} JrGrouping;

typedef struct {
    JrFigures figures;
    uint64_t whole_calls; /* those seen from entry to return, and their running time */
    uint64_t whole_total;
    uint32_t function; /* 0 in an unused row; a group is a made-up function */
    /* How many of its frames are open on the stack that used the row last. */
    uint32_t open;
    uint32_t track;
} JrRow;

typedef struct {
    JrRow *rows; /* in no order; to be freed */
    size_t count;
    uint64_t calls;
    uint64_t whole; /* all the self time */
    uint64_t jit;   /* that of generated code */
    bool only_self; /* the rows are sums of instructions, and have no other figures */
} JrTotals;

/* Reads the traces. */
JrTotals jr_totals_read(JrReading *reading, const JrOptions *options, JrGrouping grouping);

static inline uint64_t jr_row_mean(const JrRow *row)
{
    return row->whole_calls ? row->whole_total / row->whole_calls : 0;
}

/* By name, then object: the order of equal figures, the same from run to run. */
int jr_compare_functions(const JrFunctions *functions, uint32_t a, uint32_t b);

/* For sorting: the larger first. */
static inline int jr_descending(uint64_t a, uint64_t b)
{
    return (a < b) - (a > b);
}

#endif
