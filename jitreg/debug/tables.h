/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the readers of GDB objects and jitdumps put what they find, and report what they drop. */
#ifndef JITREG_DEBUG_TABLES_H
#define JITREG_DEBUG_TABLES_H

#include "jitreg/debug/lines.h"
#include "jitreg/debug/unwind.h"

#define JR_CAUSE_UNSUPPORTED_RULE                                                                  \
    "some rows need more than the stack, frame and link registers; the others are used"

typedef struct {
    JrLines *lines;
    JrUnwind *unwind;
    JrMachine machine;
    /* `part` names a section or a kind of record. */
    void (*drop)(void *context, const char *part, JrProblem problem);
    void *context;
} JrTables;

static inline void jr_tables_report(const JrTables *tables, const char *part, JrProblem problem)
{
    if (problem.cause)
        tables->drop(tables->context, part, problem);
}

/* jr_unwind_add, with its troubles reported. False if it added nothing because of one. */
static inline bool jr_tables_add_frames(const JrTables *tables, const char *part, JrSteps *steps,
                                        const JrFrames *frames)
{
    JrUnwindResult result = jr_unwind_add(tables->unwind, steps, frames);
    jr_tables_report(tables, part, result.problem);
    if (!result.problem.cause && result.met_unsupported)
        jr_tables_report(tables, part, (JrProblem){JR_CAUSE_UNSUPPORTED_RULE, 0});
    return !result.problem.cause;
}

#endif
