/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Says what is wrong with a trace, and what can be done about it. */
#ifndef JITREG_CLI_READING_HEALTH_H
#define JITREG_CLI_READING_HEALTH_H

#include "jitreg/trace/playing/player.h"

/* Ends the program with the cause, unless `status` is JR_READ_OK. */
void jr_health_require(const char *name, const JrTrace *trace, JrReadStatus status);

/* Warns if a trace that has been played is damaged, is cut off, or has no calls. */
void jr_health_warn(const char *name, const JrTrace *trace, const JrPlayed *played);

/* How the recording ended, such as "the program exited with status 0"; to be freed. */
char *jr_health_ending(const JrTrace *trace);

#endif
