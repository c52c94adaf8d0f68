/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From an option's pattern to this process's path. */
#ifndef JITREG_TOOL_PATHS_H
#define JITREG_TOOL_PATHS_H

#include "pub_tool_basics.h"

/* Replaces each %q{VAR} now, as the guest may unset it before it forks. One that is missing is an
 * error only in the first program. */
const HChar *paths_resolve_variables(const HChar *pattern);

/* Expands the rest. A child adds its process id to a pattern that has none. */
const HChar *paths_choose(const HChar *option, const HChar *pattern, Bool is_child);

#endif
