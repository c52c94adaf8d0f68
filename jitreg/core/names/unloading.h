/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Libraries that were compiled while the program ran, as libgccjit's are, hold generated code. So
 * stacks keep their names after they are unloaded, as under --keep-debuginfo=yes. */
#ifndef JITREG_CORE_NAMES_UNLOADING_H
#define JITREG_CORE_NAMES_UNLOADING_H

#include "pub_tool_basics.h"

#include "pub_tool_debuginfo.h"

/* Whether to archive an object that is going, and was loaded in epoch `loaded`. For a library of
 * that kind, this looks at every stored stack. */
Bool VG_(jit_keeps_DebugInfo)(const DebugInfo *di, DiEpoch loaded);

#endif
