/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The entries and exits of each thread, kept in a temporary file so that they can be read back one
 * thread at a time, in any order of threads. Memory grows only with threads. */
#ifndef JITREG_CLI_PARTING_STEPS_H
#define JITREG_CLI_PARTING_STEPS_H

#include "jitreg/trace/values.h"

typedef struct {
    bool is_exit;
    bool is_cut; /* an exit that is no return */
    uint32_t function;
    uint32_t track; /* its index */
    uint32_t depth;
    uint64_t time;
    const JrValues *values; /* or NULL */
} JrStep;

typedef struct JrSteps JrSteps;

JrSteps *jr_steps_new(void);
void jr_steps_free(JrSteps *steps);

void jr_steps_put(JrSteps *steps, uint32_t thread, const JrStep *step);

/* Gives the thread's next step, whose values last until the next call; or false after its last.
 * Nothing may be put afterwards. */
bool jr_steps_take(JrSteps *steps, uint32_t thread, JrStep *step);

/* The lowest thread with a step that is not yet taken; false if there is none. */
bool jr_steps_find_rest(const JrSteps *steps, uint32_t *thread);

#endif
