/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The line and unwind records of jitdumps. They are kept until the load record of their code comes,
 * lines up to 256 MiB for each stream. A bad one is dropped with a warning, and the name stays. */
#ifndef JITREG_CORE_CHANNELS_TABLES_DUMP_TABLES_H
#define JITREG_CORE_CHANNELS_TABLES_DUMP_TABLES_H

/* Takes them from now on. Call it before any file is read. */
void jr_dump_tables_start(void);

#endif
