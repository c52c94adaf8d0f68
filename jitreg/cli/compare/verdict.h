/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The gate: whether a comparison shows a regression. */
#ifndef JITREG_CLI_COMPARE_VERDICT_H
#define JITREG_CLI_COMPARE_VERDICT_H

#include "jitreg/cli/compare/comparison.h"

/* Percentages. A negative one means that there is no such limit. */
typedef struct {
    double whole;
    double function;
    double min_share; /* of the new whole; a smaller function is not judged */
} JrLimits;

typedef enum {
    JR_NO_GATE,
    JR_PASSED,
    JR_FAILED,
    JR_UNJUDGED, /* a recording is incomplete, or the new one is empty */
} JrOutcome;

/* The texts are clauses without a full stop, and are free of control bytes. */
typedef struct {
    JrOutcome outcome;
    JrLimits limits;
    JrList reasons; /* for the outcome; they hold no text of the user's */
    JrList warnings;
} JrVerdict;

/* Also marks the changes that fail. */
JrVerdict jr_judge(JrComparison *comparison, JrLimits limits);
void jr_verdict_free(JrVerdict *verdict);

#endif
