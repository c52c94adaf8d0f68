/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --jit-check, and the tracing of wild jumps, which needs no option. */
#ifndef JITREG_CORE_CHECKS_CHECKS_H
#define JITREG_CORE_CHECKS_CHECKS_H

#include <stdbool.h>

#include "pub_core_basics.h"

#define JR_CHECKS_USAGE                                                                            \
    "    --jit-check=none|all|LIST  report errors of generated code: a list from\n"                \
    "                              stale (retired code runs) and abi [none]\n"

/* True if `arg` is --jit-check. A bad value ends the run with a message. */
bool jr_checks_option(const HChar *arg);

/* Whether the options have asked for any check. */
bool jr_checks_are_on(void);

/* For --jit=no, under which generated code gets nothing that was not asked for. The last call
 * counts. */
void jr_checks_only_on_request(bool yes);

/* Call it once, after the tool's post_clo_init and before suppressions are read. */
void jr_checks_start(void);

#endif
