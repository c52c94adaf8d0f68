/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where stdout goes. A file appears whole or not at all. */
#ifndef JITREG_CLI_FILES_OUTPUT_H
#define JITREG_CLI_FILES_OUTPUT_H

/* Sends stdout to `path`, unless that is NULL or "-". */
void jr_output_open(const char *path);

/* Ends the program if anything could not be written. */
void jr_output_check(void);

/* Flushes, checks, and puts the file in its place. */
void jr_output_close(void);

#endif
