/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The channels of perf maps and jitdumps: which files are followed. Those are the process's own,
 * known by their names, and the ones given with --jit-symbols.
 *
 * Polling costs a few system calls for each file. At most 64 files are found by name, and later
 * ones are ignored. A file that cannot be used is told of in the closing note. */
#ifndef JITREG_CORE_CHANNELS_FILES_H
#define JITREG_CORE_CHANNELS_FILES_H

#include "jitreg/core/names/channel.h"

/* Add both. A given file may be of either format, so the first stands for all files, in their
 * order, and the second has only its name. */
extern JrChannel jr_perf_map_channel, jr_jitdump_channel;

/* The guest has just opened a file for writing, or mapped one executable. `fd` may be any
 * descriptor. Both cost a stat of each followed file, and may discard translations. */
void jr_files_opened(Int fd, bool appends);
void jr_files_announced(Int fd);

#endif
