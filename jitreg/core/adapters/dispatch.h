/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Ways for a tool to steer the running of guest code.
 *
 * The tool calls VG_(jit_limit_run) and its neighbours in pub_tool_jit.h, and the patches ask what
 * it said through pub_core_jit.h. Each call takes constant time, and none fails. */
#ifndef JITREG_CORE_ADAPTERS_DISPATCH_H
#define JITREG_CORE_ADAPTERS_DISPATCH_H

#include "jitreg/core/pub_core_jit.h"

#endif
