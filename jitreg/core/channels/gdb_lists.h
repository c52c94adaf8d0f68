/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeping the names in step with the guest's lists of objects for GDB. A list goes by the address
 * of its __jit_debug_descriptor.
 *
 * A list may be damaged in any way. What cannot be used is skipped, and counted in the tally. An
 * object is copied while it is read, up to 1 GiB. */
#ifndef JITREG_CORE_CHANNELS_GDB_LISTS_H
#define JITREG_CORE_CHANNELS_GDB_LISTS_H

#include "jitreg/core/names/channel.h"
#include "jitreg/registry/elf.h"

/* Its names will be registered with `source`. Does nothing if the list is known. */
void jr_gdb_lists_add(Addr descriptor, JrSource source);

/* Reads the list whose hook was called, and any other whose descriptor has changed. On average that
 * costs a constant besides the new objects. May discard translations. */
void jr_gdb_lists_read(Addr called);

/* Drops the lists in the range, and withdraws their objects. May discard translations. */
void jr_gdb_lists_drop(Addr start, Addr end);

/* `read` is given each object once its symbols are registered under `owner`. The object is valid
 * during the call. Without this, only names are taken. */
void jr_gdb_lists_set_table_reader(void (*read)(const JrElf *object, UInt owner));

/* Of all lists together. */
const JrTally *jr_gdb_lists_tally(void);

#endif
