/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Valgrind's and the tools' lookups of the calls that were inlined into generated code.
 *
 * They are declared with their users: VG_(jit_inlined_chain) and its neighbours in pub_core_jit.h,
 * and VG_(jit_inlined_calls) in pub_tool_jit.h. Each takes a few binary searches. */
#ifndef JITREG_CORE_UNWIND_CODE_INLINES_H
#define JITREG_CORE_UNWIND_CODE_INLINES_H

#include "pub_core_basics.h"

/* Sees every option. Most tools default to --read-inline-info=no because of what reading costs,
 * which is nothing here. So only the option itself hides these calls. */
void jr_code_inlines_observe_option(const HChar *arg);

#endif
