/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The channel of GDB's JIT interface. This finds it in the guest's ELF objects, and gdb_lists.h
 * reads it.
 *
 * Objects come in through VG_(jit_notify_new_DebugInfo), at the cost of one pass over their
 * symbols. The debug file of a stripped one is read only when generated code is about to run with
 * no name. */
#ifndef JITREG_CORE_CHANNELS_GDB_H
#define JITREG_CORE_CHANNELS_GDB_H

#include "jitreg/core/names/channel.h"

extern JrChannel jr_gdb_channel;

/* `see` is shown every function of that pass, even if this channel is off, so that it can hook some
 * without a pass of its own. There is room for one. */
void jr_gdb_share_symbols(void (*see)(const HChar *name, Addr entry));

#endif
