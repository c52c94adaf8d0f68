/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From an address to its registered name, object and source position. Nothing here changes a name.
 *
 * The lookups are declared with their users: VG_(jit_raw_name) and its neighbours in
 * pub_core_jit.h, and VG_(jit_lookup) and its neighbours in pub_tool_jit.h. Each takes a few binary
 * searches, accepts any address, and may be called while a translation runs. */
#ifndef JITREG_CORE_NAMES_LOOKUP_H
#define JITREG_CORE_NAMES_LOOKUP_H

#include <stdbool.h>

#include "pub_core_basics.h"

#include "pub_core_debuginfo.h"

#include "jitreg/registry/entry.h"

/* The entry that named `a` in `ep`, or NULL. A past epoch is known only for kept addresses. */
const JitEntry *jr_lookup_entry(DiEpoch ep, Addr a);

/* Whether that entry exists and is more than the name of a whole code buffer. */
bool jr_lookup_has_own_name(DiEpoch ep, Addr a);

/* Until it is called with NULL, stacks and suppressions see this name at `a`, where no entry has
 * one. That lets an error show the name that code no longer has. */
void jr_lookup_lend_name(Addr a, const HChar *name);

/* Makes entries win over ELF symbols, as VG_(jit_is_over_elf) then tells. */
void jr_lookup_prefer_to_elf(bool yes);

/* Gives the source position at `offset` in `entry`, or False. Any of the results may be NULL. */
typedef bool JrLineFinder(const JitEntry *entry, uint64_t offset, const HChar **filename,
                          const HChar **dirname, UInt *lineno);

/* Gives a number that stands for the inlined calls at `offset` in `entry`, or 0. */
typedef UInt JrChainFinder(const JitEntry *entry, uint64_t offset);

/* For the wiring. Without it, no address has a position or inlined calls. */
void jr_lookup_use_lines(JrLineFinder *find_line, JrChainFinder *find_chain);

#endif
