/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sums the instructions of --mode=code by line, source function, opcode or emitter. */
#ifndef JITREG_CLI_CODE_GROUPS_H
#define JITREG_CLI_CODE_GROUPS_H

#include "jitreg/cli/reading/totals.h"

/* Reads the traces. A grouping that needs no single instructions, and JR_BY_LINE for another mode,
 * is left to jr_totals_read. The others give only `self`, and refuse other modes. */
JrTotals jr_groups_read(JrReading *reading, const JrOptions *options, JrGrouping grouping);

#endif
