/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process's source lines, inlined calls and unwind rules for generated code. Channels fill
 * them; they follow the names by listening to their events; and Valgrind reads them through
 * lookup.h, code_inlines.h, VG_(jit_has_CF_info) and VG_(jit_use_CF_info).
 *
 * A lookup is a binary search, and those of rules are cached. Limits and refusals are those of
 * debuginfo/lines.h, debuginfo/inlines.h and debuginfo/unwind.h. */
#ifndef JITREG_CORE_UNWIND_CODE_TABLES_H
#define JITREG_CORE_UNWIND_CODE_TABLES_H

#include "pub_core_basics.h"

#include "jitreg/debuginfo/tables.h"

/* Call it once, before the first name is added. */
void jr_code_tables_start(void);

/* The tables, for a parser to fill. They drop bad data with a warning that names `origin`, once for
 * each cause. `origin` must outlive the result. Constant time. */
JrTables jr_code_tables(const HChar *origin);

#endif
