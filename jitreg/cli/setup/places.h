/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where our own files are: in the build directory, installed, or installed and then moved.
 * Each function gives a new string, an absolute path. */
#ifndef JITREG_CLI_SETUP_PLACES_H
#define JITREG_CLI_SETUP_PLACES_H

char *jr_place_of_reader(void);

/* The valgrind in PATH is often the system's, which lacks our changes. */
char *jr_place_of_valgrind(void);

/* `file` is named from libexec/, and need not exist. */
char *jr_place_in_libexec(const char *file);

#endif
