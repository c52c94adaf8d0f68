/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Running the DWARF line tables of one object. */
#ifndef JITREG_DEBUG_LINE_PROGRAM_H
#define JITREG_DEBUG_LINE_PROGRAM_H

#include "jitreg/debug/forms.h"
#include "jitreg/debug/lines.h"

/* Gives each row to the live entry of `owner` in which it begins. If any table is malformed, no
 * line is set. */
JrProblem jr_line_tables_read(JrLines *lines, const JrDwarf *dwarf, uint32_t owner);

#endif
