/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Applying the table of runtimes to one program. Variables change in this process's environment. */
#ifndef JITREG_CLI_SETUP_SETTINGS_H
#define JITREG_CLI_SETUP_SETTINGS_H

#include "jitreg/cli/setup/program.h"

/* Starts as zeros. */
typedef struct {
    JrList arguments; /* to go before the program's own */
    JrList options;   /* for Valgrind */
    JrList variables; /* the names of those that have changed */
    JrList made;      /* a mark for each setting that is in the environment; it has no spaces */
    bool has_runtime; /* and not just a library such as PCRE2, which grep uses too */
    bool needs_older_files; /* as in JrRuntime */

    /* For the user. */
    JrList runtimes;     /* the names of those that were recognised */
    JrList added;        /* each addition */
    JrList missing;      /* our files that a setting needs, and that are not there */
    JrList unrepeatable; /* with JR_IF_REPEATABLE, the runtimes that have no such settings */
} JrSettings;

/* `conditions` has those of JR_IF_... that depend on the run, and not on the program. */
JrSettings jr_settings_make(const JrProgram *program, unsigned conditions);
void jr_settings_free(JrSettings *settings);

/* Takes a setting that an earlier program got out of the environment, so that it neither reaches
 * other programs nor passes for the user's. What has been changed since then stays. */
void jr_settings_undo(const char *mark);

#endif
