/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The lines and unwind data in objects for GDB, read in time by their size. What is bad is dropped
 * with a warning, and the object's names stay. */
#ifndef JITREG_CORE_CHANNELS_TABLES_GDB_TABLES_H
#define JITREG_CORE_CHANNELS_TABLES_GDB_TABLES_H

/* Takes them from every object that is registered from now on. */
void jr_gdb_tables_start(void);

#endif
