/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source positions within one compiled method, from HotSpot's records. */
#ifndef JITREG_AGENTS_HOTSPOT_POSITIONS_H
#define JITREG_AGENTS_HOTSPOT_POSITIONS_H

#include "jitreg/agents/hotspot/methods.h"

/* Tells Valgrind the lines and inlined calls in [start, end), which has its name. `compile_info` is
 * that of the CompiledMethodLoad event, and may be NULL. */
void hs_positions_register(HsMethods *methods, const char *start, const char *end,
                           const void *compile_info);

#endif
