/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Late names in Cachegrind, or any tool that adds up its counts by name as it translates.
 *
 * Cachegrind adds up all unnamed code on one line. So an instruction that may yet get a name is
 * counted apart, and joins its line just before the output is written. Nothing here fails. */
#ifndef JITREG_CORE_ADAPTERS_CACHEGRIND_H
#define JITREG_CORE_ADAPTERS_CACHEGRIND_H

#include "pub_tool_basics.h"

/* Room for the counts of the instruction at `a`, or NULL if no late name can come for it. The
 * `size` bytes start as zeros, are the same until that code is gone, and last for the whole run.
 * It costs a few searches. */
void *VG_(jit_counts_apart)(Addr a, SizeT size);

/* Gives each of those once, with the epoch in which its address is to be looked up. */
void VG_(jit_join_counts)(void (*join)(DiEpoch ep, Addr a, const void *counts));

#endif
