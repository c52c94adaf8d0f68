/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The list of modes, and the choice of one by the command line. */
#ifndef JITREG_TOOL_MODES_MODES_H
#define JITREG_TOOL_MODES_MODES_H

#include "jitreg/tool/record/mode.h"

/* Show it every argument, as it keeps those that do not fit all modes. True if this one is --mode,
 * or some mode's own. */
Bool modes_parse(const HChar *argument);

/* The tool's whole part of --help. */
void modes_print_usage(void);

/* Gives the chosen mode once all options are read, or ends the run if they do not fit it. */
const Mode *modes_choose(void);

#endif
