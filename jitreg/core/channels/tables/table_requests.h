/* SPDX-License-Identifier: GPL-2.0-or-later */
/* VALGRIND_JIT_REGISTER_LINE and VALGRIND_JIT_REGISTER_UNWIND. Each takes time by the size of what
 * it brings. A bad one gives the guest 0, and earns a warning. */
#ifndef JITREG_CORE_CHANNELS_TABLES_TABLE_REQUESTS_H
#define JITREG_CORE_CHANNELS_TABLES_TABLE_REQUESTS_H

/* Serves them from now on. Call it once. */
void jr_table_requests_start(void);

#endif
