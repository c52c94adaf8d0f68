/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files of a mode that keeps its data in memory: FILE.1, FILE.2 and so on when asked, and FILE
 * itself when the process ends. No file is open in between. */
#ifndef JITREG_TOOL_SNAPSHOTS_H
#define JITREG_TOOL_SNAPSHOTS_H

#include "jitreg/tool/file.h"

typedef struct {
    void (*write)(void); /* all that the mode holds, to `file_encoder` */
    FrameLister *list_frames;
} SnapshotSource;

/* These four serve as the Backend's members, or within them. */
Bool snapshots_begin(FilePosition *position, const SnapshotSource *given);
void snapshots_end(FilePosition *position, JrEnd reason, ULong detail);
void snapshots_resume(FilePosition *position);
/* Call it only where translations may be discarded. */
Bool snapshots_take(const HChar *label);

#endif
