/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Running the DWARF line tables of one object. */
#ifndef JITREG_DEBUGINFO_LINE_PROGRAM_H
#define JITREG_DEBUGINFO_LINE_PROGRAM_H

#include "jitreg/debuginfo/dwarf/forms.h"
#include "jitreg/debuginfo/lines.h"

/* Gives each row to the live entry of `owner` in which it begins. If any table is malformed, no
 * line is set. */
JrProblem jr_line_tables_read(JrLines *lines, const JrDwarf *dwarf, uint32_t owner);

#endif
