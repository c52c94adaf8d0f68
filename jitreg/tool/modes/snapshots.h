/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The recordings of a mode that keeps its data in memory: FILE.1, FILE.2 and so on when asked, and
 * FILE itself when the process ends. Until then, FILE holds only its opening facts. */
#ifndef JITREG_TOOL_MODES_SNAPSHOTS_H
#define JITREG_TOOL_MODES_SNAPSHOTS_H

#include "jitreg/tool/output/output.h"

typedef struct {
    void (*write)(void); /* all that the mode holds, and the functions, to `recording_encoder` */
    FrameLister *list_frames;
} SnapshotSource;

/* These four serve as the Mode's members, or within them. */
Bool snapshots_begin(Output *output, const SnapshotSource *given);
void snapshots_end(Output *output, JrEnd reason, ULong detail);
void snapshots_resume(Output *output);
/* Call it only where translations may be discarded. */
Bool snapshots_take(const HChar *label);

#endif
