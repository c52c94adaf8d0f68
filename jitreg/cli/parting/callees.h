/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether a function of an old run is the same as one of a new run. They go by name. Generated code
 * also matches across tiers and folders, and across lines if it has no namesake in either run. */
#ifndef JITREG_CLI_PARTING_CALLEES_H
#define JITREG_CLI_PARTING_CALLEES_H

#include "jitreg/trace/trace.h"

/* Start with zeros. All that the maps hold are ids of texts. */
typedef struct {
    JrMap stems;      /* by function */
    JrMap identities; /* by function: its stem, file name, line and column */
    JrMap only[2];    /* by stem, for the old run and the new: its identity, if it has just one */
} JrCallees;

/* The traces must share their functions. Without this call, only whole names match. */
void jr_callees_add(JrCallees *callees, const JrTrace *trace, bool is_new);

bool jr_callees_match(const JrCallees *callees, const JrFunctions *functions, uint32_t old,
                      uint32_t new);

void jr_callees_free(JrCallees *callees);

#endif
