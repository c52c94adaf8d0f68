/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The addresses that a DIE covers: one range, or a list in .debug_ranges or .debug_rnglists. */
#ifndef JITREG_DEBUGINFO_DWARF_RANGES_H
#define JITREG_DEBUGINFO_DWARF_RANGES_H

#include "jitreg/debuginfo/dwarf/dies.h"

/* Gets a range that is not empty. Gives NULL, or a cause that ends the visits. */
typedef const char *JrRangeVisitor(void *context, uint64_t start, uint64_t end);

/* Gives NULL, or the cause of its failure. Each item of a list takes a step from the budget. */
const char *jr_ranges_visit(JrDies *dies, const JrDieUnit *unit, const JrDie *die,
                            JrRangeVisitor *visit, void *context);

#endif
