/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The traces that the other processes of a run have left. */
#ifndef JITREG_CLI_READING_RELATIVES_H
#define JITREG_CLI_READING_RELATIVES_H

/* `path` is one of the `jitreg.out.*` here. If others come from the same run, lists them on stderr
 * with their commands, and says how to read them. Compressed and unreadable files are passed over.
 * Only the first call does anything. */
void jr_relatives_mention(const char *path);

#endif
