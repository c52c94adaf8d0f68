/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --jit-check=stale: code that runs after its JIT has unregistered it, or moved it elsewhere.
 *
 * A retired range keeps a copy of its bytes until it is named again or unmapped. If they have
 * changed, what runs there is new code that has no name yet. */
#ifndef JITREG_CORE_CHECKS_STALE_H
#define JITREG_CORE_CHECKS_STALE_H

#include "pub_core_basics.h"

/* Listens to the changes of names. Without it, nothing is ever retired. */
void jr_stale_start(void);

/* The start of the retired range that holds `a`, or 0. It takes a binary search. Translations are
 * discarded when a range is retired. */
Addr jr_stale_range_at(Addr a);

/* A helper for translations: the instruction at `pc` is about to run. It reports each entry into a
 * retired function, and the first other place at which one runs. */
void jr_stale_run(Addr pc);

#endif
