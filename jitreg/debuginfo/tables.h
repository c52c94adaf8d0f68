/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the readers of GDB objects and jitdumps put what they find, and report what they drop. */
#ifndef JITREG_DEBUGINFO_TABLES_H
#define JITREG_DEBUGINFO_TABLES_H

#include "jitreg/debuginfo/inlines.h"
#include "jitreg/debuginfo/unwind.h"

#define JR_CAUSE_UNSUPPORTED_RULE                                                                  \
    "some rows need more than the stack, frame and link registers; the others are used"

typedef struct {
    JrLines *lines;
    JrInlines *inlines;
    JrUnwind *unwind;
    JrMachine machine;
    /* `part` names a section or a kind of record. */
    void (*drop)(void *context, const char *part, JrProblem problem);
    void *context;
} JrTables;

/* Does nothing if there is no problem. */
void jr_tables_report(const JrTables *tables, const char *part, JrProblem problem);

/* jr_unwind_add, with its troubles reported. */
void jr_tables_add_frames(const JrTables *tables, const char *part, JrSteps *steps,
                          const JrFrames *frames);

/* Must come just before each jr_registry_move. */
void jr_tables_prepare_move(const JrTables *tables, const JitEntry *entry);

static inline const JrAllocator *jr_tables_allocator(const JrTables *tables)
{
    return tables->lines->registry->pool.allocator;
}

#endif
