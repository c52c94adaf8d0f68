/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What Valgrind leaves out when it reads an ELF symbol table: symbols of size 0, and the
 * translation unit to which each static function belongs. Texts last as long as the DebugInfo. */
#ifndef JITREG_CORE_SYMBOL_TABLES_H
#define JITREG_CORE_SYMBOL_TABLES_H

#include "pub_tool_basics.h"

#include "pub_tool_debuginfo.h"

/* ---- For a tool ---- */

/* Nothing is kept without this. Call it before any object is read. */
void VG_(jit_keep_symbol_tables)(void);

/* A symbol of size 0. Assembly has them where the author wrote no .size. */
typedef struct {
    Addr address;
    const HChar *name;
    Bool is_plain; /* local and untyped, so it may be only the target of a branch */
    Bool is_function;
} JitLabel;

/* The object's labels, by address. At one address, the best name comes last. */
const JitLabel *VG_(jit_labels)(const DebugInfo *di, SizeT *count);

typedef struct {
    Addr address;
    SizeT size;
    const HChar *name;
    const HChar *unit; /* the source file's name, usually without a directory */
} JitStatic;

/* The static function called `name` in the same unit as the local symbol at `address`, which is
 * that function or one of its parts. NULL if there is none. */
const JitStatic *VG_(jit_static_function)(const DebugInfo *di, Addr address, const HChar *name);

/* ---- For readelf.c and debuginfo.c ---- */

/* Whether the symbols of the table that is about to be read are wanted. */
Bool VG_(jit_begin_symbol_table)(const DebugInfo *di);

/* `info` and `section` are st_info and st_shndx. */
Bool VG_(jit_wants_symbol)(UInt info, UInt section, SizeT size);
void VG_(jit_note_symbol)(const DebugInfo *di, const HChar *name, Addr address, SizeT size,
                          UInt info);

void VG_(jit_free_symbol_tables)(const DebugInfo *di);

#endif
