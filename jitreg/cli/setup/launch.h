/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Starting our Valgrind on a program whose runtime has been set up.
 *
 * This process becomes Valgrind, so its id, signals and status are the program's. At each exec that
 * Valgrind follows, the core starts the reader again (core/channels/setup.h), which then undoes the
 * last program's set-up and makes the next one's. */
#ifndef JITREG_CLI_SETUP_LAUNCH_H
#define JITREG_CLI_SETUP_LAUNCH_H

#include "jitreg/cli/setup/list.h"

typedef struct {
    JrList options; /* Valgrind's */
    JrList command; /* not empty */
    bool no_setup;
    bool is_dry_run;
    bool is_repeatable;
} JrLaunch;

/* Returns only from a dry run, which prints a line for a shell. Frees the lists. */
void jr_launch(JrLaunch *launch);

/* Call it first, with main's arguments. It returns unless the core has started this process. */
void jr_launch_if_following_exec(int count, char **arguments);

#endif
