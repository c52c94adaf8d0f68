/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What changed between two runs, by function. */
#ifndef JITREG_CLI_COMPARE_COMPARISON_H
#define JITREG_CLI_COMPARE_COMPARISON_H

#include "jitreg/cli/compare/matching.h"
#include "jitreg/cli/compare/side.h"

#define JR_MEASURES "self|total|calls"

typedef enum {
    JR_MEASURE_SELF,
    JR_MEASURE_TOTAL,
    JR_MEASURE_CALLS,
} JrMeasure;

/* One function on both sides, or several that cannot be told apart. Arrays go by side. */
typedef struct {
    const char *name;
    const char *detail; /* the file or object that tells it from a namesake, or "" */
    uint32_t function;  /* one that has this name, and the flags of the others */
    uint64_t values[2];
    uint64_t calls[2];
    const JrCandidate *parts; /* the old ones first */
    size_t part_count;
    bool is_merged;
    bool has_failed; /* set by the verdict */
} JrFunctionChange;

typedef struct {
    /* What is asked for */
    JrMeasure measure;
    JrSideDetail detail; /* JR_MEASURE_TOTAL needs contexts */
    bool exact_names;
    /* The results */
    JrReading reading;
    JrSide sides[2];
    uint64_t wholes[2];
    JrFunctionChange *changes; /* by falling distance; `count` of them differ, and come first */
    size_t count;
    size_t unchanged_count;
    uint32_t *rows[2]; /* by side and function that ran there: its index in `changes` */
    JrCandidate *candidates;
} JrComparison;

/* Reads the two traces of `options`. Ends the program if they cannot give what is asked for. */
void jr_compare(JrComparison *comparison, const JrOptions *options);
void jr_comparison_free(JrComparison *comparison);

static inline uint64_t jr_distance(const uint64_t values[2])
{
    return values[JR_NEW] > values[JR_OLD] ? values[JR_NEW] - values[JR_OLD]
                                           : values[JR_OLD] - values[JR_NEW];
}

static inline bool jr_comparison_has_calls(const JrComparison *comparison)
{
    return !comparison->reading.sampled && !comparison->sides[JR_NEW].totals.only_self;
}

/* A value of the measure, with its unit unless it counts calls. */
JrFigure jr_comparison_amount(const JrComparison *comparison, uint64_t value);

/* `distance` with the sign of the change, or "=". */
JrFigure jr_signed(const uint64_t values[2], JrFigure distance);

/* "+2.05%", "=", "new" or "gone". A small change gets more digits. */
JrFigure jr_growth(const uint64_t values[2]);

#endif
