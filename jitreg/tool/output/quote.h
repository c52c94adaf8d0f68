/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Words as a user would type them into a shell, with control bytes escaped. */
#ifndef JITREG_TOOL_OUTPUT_QUOTE_H
#define JITREG_TOOL_OUTPUT_QUOTE_H

#include "pub_tool_basics.h"

/* Both results are valid until the next call of either. A path below the starting directory is
 * given relative to it. */
const HChar *quote_word(const HChar *word);
const HChar *quote_path(const HChar *path);

#endif
