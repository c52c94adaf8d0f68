/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names for the targets of calls and jumps that did not run. */
#ifndef JITREG_CLI_CODE_TARGETS_H
#define JITREG_CLI_CODE_TARGETS_H

#include "jitreg/cli/reading/code.h"

typedef struct {
    const JrFunctions *functions;
    bool several;       /* processes were added up, so an address may mean another program's code */
    JrMap functions_at; /* an address, to the function that starts there */
} JrTargets;

JrTargets jr_targets_find(const JrCode *code, const JrReading *reading);
void jr_targets_free(JrTargets *targets);

/* The ordinary function that a call from `body` to `address` would enter; 0 unless it ran and is
 * the only one seen there. Generated code is never given, as other code may have lain there. */
uint32_t jr_target_function(const JrTargets *targets, const JrBody *body, uint64_t address);

#endif
