/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the GDB interface in objects whose symbols are in separate debug files. */
#ifndef JITREG_CORE_GDB_HOOK_H
#define JITREG_CORE_GDB_HOOK_H

/* Valgrind reads a debug file only when it needs to. This has it read those of the stripped objects
 * that have run, and takes the names from any list that it finds. It is cheap once they are read,
 * and may discard translations. */
void jr_hooks_search_debug_files(void);

#endif
