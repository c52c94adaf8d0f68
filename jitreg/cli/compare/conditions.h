/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How two runs were recorded, and what in that makes a gate's verdict unsound. */
#ifndef JITREG_CLI_COMPARE_CONDITIONS_H
#define JITREG_CLI_COMPARE_CONDITIONS_H

#include "jitreg/cli/reading/reading.h"
#include "jitreg/cli/setup/list.h"

/* Of one side's recordings. Starts as zeros. */
typedef struct {
    JrList facts;       /* the options and versions that bear on the counts */
    bool is_unaided;    /* recorded without --repeatable */
    bool may_vary;      /* it ran a runtime, generated code or several threads */
    bool is_clock_only; /* recorded with --repeatable, for which its runtime has no settings */
    bool is_ring;
    bool has_failed; /* a program died of a signal, or exited with a status other than 0 */
    char *left_out;  /* a child's file, as it seems, that lies beside its only one; or NULL */
} JrConditions;

/* For each trace, while `reading` has it open. */
void jr_conditions_note(JrConditions *conditions, const JrReading *reading);

/* For each function that ran. */
void jr_conditions_note_function(JrConditions *conditions, const JrFunctions *functions,
                                 uint32_t function);

/* Adds a sentence for each doubt, with its cure. */
void jr_conditions_doubt(const JrConditions *old, const JrConditions *new, JrClock clock,
                         JrList *warnings);

void jr_conditions_free(JrConditions *conditions);

#endif
