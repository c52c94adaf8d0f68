/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When tracking begins, and when backtraces begin to go by it.
 *
 * Under --jit=auto these are two moments. Tracking begins when the guest makes executable what it
 * can have written, because afterwards nothing tells which code has jumped there. That discards all
 * translations, once. Backtraces stay Valgrind's own until generated code runs. */
#ifndef JITREG_CORE_UNWIND_ONSET_H
#define JITREG_CORE_UNWIND_ONSET_H

#include <stdbool.h>

typedef enum {
    JR_ONSET_WHEN_NEEDED, /* the default */
    JR_ONSET_AT_ONCE,
    JR_ONSET_NEVER
} JrOnset;

/* While options are read. The last choice counts. Where calls cannot be tracked, none does. */
void jr_onset_choose(JrOnset onset);

/* Call it once, after the options. A tool with a shadow stack may have no need of backtraces. */
void jr_onset_start(bool needs_stacks);

#endif
