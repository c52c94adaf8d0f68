/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From DWARF's registers and expressions to the formulas of rule.h. Whatever does not fit one
 * becomes JR_BASE_UNKNOWN. */
#ifndef JITREG_DEBUGINFO_DWARF_FORMULA_H
#define JITREG_DEBUGINFO_DWARF_FORMULA_H

#include "jitreg/base/cursor.h"
#include "jitreg/debuginfo/dwarf/rule.h"

JrBase jr_formula_base(JrMachine machine, uint64_t dwarf_register);

JrFormula jr_formula(JrBase base, int64_t offset);

/* The word at the address that `address` computes. */
JrFormula jr_formula_load(JrFormula address);

/* `pushed` is what the expression finds on its stack: JR_BASE_CFA or JR_BASE_UNKNOWN. */
JrFormula jr_formula_of_expression(JrMachine machine, JrCursor expression, JrBase pushed);

#endif
