/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `jitreg diff --first`: the first call at which two traces part. */
#ifndef JITREG_CLI_COMMANDS_DIFF_FIRST_H
#define JITREG_CLI_COMMANDS_DIFF_FIRST_H

#include "jitreg/cli/options/options.h"

/* `options` has two traces. Gives the exit status. */
int jr_diff_first(const JrOptions *options);

#endif
