/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What Valgrind leaves out when it reads an ELF symbol table: symbols of size 0, and the
 * translation unit to which each static function belongs. These hooks are for readelf.c and
 * debuginfo.c, and a tool asks through VG_(jit_labels) and its neighbours in pub_tool_jit.h.
 *
 * Each wanted symbol takes a few words, and constant time. Nothing fails. */
#ifndef JITREG_CORE_ADAPTERS_SYMBOL_TABLES_H
#define JITREG_CORE_ADAPTERS_SYMBOL_TABLES_H

#include "pub_tool_basics.h"

#include "pub_tool_debuginfo.h"

/* Whether the symbols of the table that is about to be read are wanted. */
Bool VG_(jit_begin_symbol_table)(const DebugInfo *di);

/* `info` and `section` are st_info and st_shndx. */
Bool VG_(jit_wants_symbol)(UInt info, UInt section, SizeT size);
void VG_(jit_note_symbol)(const DebugInfo *di, const HChar *name, Addr address, SizeT size,
                          UInt info);

void VG_(jit_free_symbol_tables)(const DebugInfo *di);

#endif
