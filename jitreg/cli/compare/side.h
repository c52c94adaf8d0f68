/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One of the two runs that are compared: a recording, or a directory of them. */
#ifndef JITREG_CLI_COMPARE_SIDE_H
#define JITREG_CLI_COMPARE_SIDE_H

#include "jitreg/cli/compare/conditions.h"
#include "jitreg/cli/reading/totals.h"
#include "jitreg/trace/playing/tree.h"

typedef enum {
    JR_SIDE_FUNCTIONS,
    JR_SIDE_CONTEXTS, /* functions too */
    JR_SIDE_OPCODES,  /* these two count no calls */
    JR_SIDE_INLINES,
} JrSideDetail;

typedef struct {
    JrTotals totals; /* only self and calls are to be used */
    JrTree contexts;
    JrConditions conditions;
} JrSide;

/* Through the filters of `options`, of which --not-category needs contexts. Ends the program as
 * jr_read does. */
JrSide jr_side_read(JrReading *reading, const JrOptions *options, const char *path,
                    JrSideDetail detail);
void jr_side_free(JrSide *side);

#endif
