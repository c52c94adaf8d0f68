/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An unlinked file in $TMPDIR, for what grows with events. Any failure ends the program. */
#ifndef JITREG_CLI_FILES_SPOOL_H
#define JITREG_CLI_FILES_SPOOL_H

#include <stddef.h>
#include <stdint.h>

/* Gives a descriptor, which the caller closes. */
int jr_spool_open(void);

void jr_spool_write(int spool, uint64_t offset, const void *bytes, size_t size);

/* Only what was written may be read. */
void jr_spool_read(int spool, uint64_t offset, void *to, size_t size);

#endif
