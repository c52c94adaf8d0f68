/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Noticing calls of the guest's functions, where a debugger would put a breakpoint.
 *
 * A call of a hooked function costs a trip to the scheduler, and each unmapping a step for each
 * hook. Nothing here fails. */
#ifndef JITREG_CORE_CHANNELS_HOOKS_H
#define JITREG_CORE_CHANNELS_HOOKS_H

#include "pub_core_basics.h"

/* Runs with the calling thread at the function's entry, and may discard translations. */
typedef void JrHookHandler(UWord argument);

/* Hooks the function at `entry`, in place of any hook that it had, until it is unmapped. May
 * discard translations. */
void jr_hooks_add(Addr entry, JrHookHandler *handler, UWord argument);

#endif
