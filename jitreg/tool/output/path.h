/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From an option's pattern to a path. All results are allocated. */
#ifndef JITREG_TOOL_OUTPUT_PATH_H
#define JITREG_TOOL_OUTPUT_PATH_H

#include "pub_tool_basics.h"

/* Replaces each %q{VAR} now, as the guest may unset it before it forks. One that is not set becomes
 * empty if `may_be_unset`, and otherwise stays for path_expand to refuse. */
HChar *path_resolve_variables(const HChar *pattern, Bool may_be_unset);

/* Expands the rest, or ends the run. A relative path starts from `directory`, or if that is NULL
 * from the starting directory. */
HChar *path_expand(const HChar *option, const HChar *pattern, const HChar *directory);

/* PATH.NUMBER; but a device such as /dev/null stands for all its numbers. */
HChar *path_with_number(const HChar *path, ULong number);

#endif
