/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the rest of jitreg/core needs of lines and unwind data. */
#ifndef JITREG_CORE_TABLES_H
#define JITREG_CORE_TABLES_H

#include "jitreg/core/glue.h"
#include "jitreg/debuginfo/tables.h"

/* ---- tables.c ---- */

/* The process's lines and unwind rules. They drop bad data with a warning that names `source`,
 * which must outlive them. */
JrTables jr_core_tables(const HChar *source);

JrLines *jr_core_lines(void);
JrUnwind *jr_core_unwind(void);

/* ---- frames.c ---- */

/* VALGRIND_JIT_REGISTER_UNWIND. Gives NULL, or why it is refused. */
const HChar *jr_core_register_unwind(Addr start, SizeT size);

#endif
