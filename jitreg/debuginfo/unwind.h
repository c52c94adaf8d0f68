/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The unwind rule of each address of generated code, named or not.
 *
 * Unwinding looks only at the present, so unlike lines this has no history. */
#ifndef JITREG_DEBUGINFO_UNWIND_H
#define JITREG_DEBUGINFO_UNWIND_H

#include "jitreg/base/strings.h"
#include "jitreg/debuginfo/dwarf/frames.h"
#include "jitreg/debuginfo/steps.h"
#include "jitreg/registry/registry.h"

enum {
    JR_UNWIND_RULES_MAX = 1 << 20 /* distinct ones */
};

/* The values of the step functions are ids in `rules`. */
typedef struct {
    JrSteps described; /* goes and moves with the name of its address */
    JrSteps announced; /* by __register_frame: stays until it is withdrawn or unmapped */
    JrSteps lifted;    /* of the entry that is being moved, by offset */
    JrStrings rules;
} JrUnwind;

/* `pool` must outlive it. */
void jr_unwind_init(JrUnwind *unwind, JrPool *pool);
void jr_unwind_free(JrUnwind *unwind);

typedef struct {
    JrProblem problem; /* if there is one, nothing was added, unless a limit was reached */
    bool met_unsupported;
    uint64_t start, end; /* spans the rows that have a rule; empty if none has */
} JrUnwindResult;

/* Reads the frames without keeping them. */
JrUnwindResult jr_unwind_check(const JrFrames *frames);

/* Puts the rules of `frames` in `steps`, which is one of the above or the caller's own. */
JrUnwindResult jr_unwind_add(JrUnwind *unwind, JrSteps *steps, const JrFrames *frames);

/* Clears the range of each FDE. */
void jr_unwind_withdraw(JrSteps *steps, const JrFrames *frames);

/* NULL if there is none. Valid until jr_unwind_free. */
const JrUnwindRule *jr_unwind_find(const JrUnwind *unwind, uint64_t address);

/* To follow a registry, pass on each of its changes. See also jr_tables_prepare_move. */
void jr_unwind_follow(JrUnwind *unwind, const JrChange *change);

void jr_unwind_unmap(JrUnwind *unwind, uint64_t start, uint64_t end);

#endif
