/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The user wrote the run's options for one process in one directory. These functions make them fit
 * the later programs, which the user did not ask Valgrind to follow. */
#ifndef JITREG_CLI_SETUP_CHILDREN_H
#define JITREG_CLI_SETUP_CHILDREN_H

#include "jitreg/cli/setup/list.h"

/* Adds .%p to the names of files that a child would otherwise write over. */
void jr_children_keep_files_apart(JrList *options);

/* If this process has left `directory`, makes relative paths start from there. So too for
 * `default_file`, the option that names the tool's usual output, unless that is NULL. */
void jr_children_keep_files_in(JrList *options, const char *directory, const char *default_file);

/* The option that names the usual output of one of Valgrind's own tools, or NULL. */
const char *jr_children_default_file(const char *tool);

#endif
