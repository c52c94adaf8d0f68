/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Telling tools of changes to names, in the terms of VG_(jit_listen) in pub_tool_jit.h.
 *
 * It costs nothing while no tool listens, and otherwise one demangling for each change. */
#ifndef JITREG_CORE_ADAPTERS_CHANGES_H
#define JITREG_CORE_ADAPTERS_CHANGES_H

/* Call it after the core's own listeners are added, so that tools find their work done. */
void jr_changes_start(void);

#endif
