/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How much of the guest's memory is resident. */
#ifndef JITREG_TOOL_MODES_SAMPLE_RESIDENT_H
#define JITREG_TOOL_MODES_SAMPLE_RESIDENT_H

#include "pub_tool_basics.h"

/* Counts its heap, stacks and other anonymous mappings, and none of Valgrind's own. The cost grows
 * with the size of those mappings. */
ULong resident_kib(void);

#endif
