/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The trace file as a whole: its name, its opening notes and its ending. */
#ifndef JITREG_TOOL_FILE_H
#define JITREG_TOOL_FILE_H

#include "pub_tool_basics.h"

#include "jitreg/trace/encoder.h"

/* It drops everything while no file is open. */
extern JrEncoder file_encoder;

/* Where a closed file stands, so that this program or the next can go on with it. */
typedef struct {
    const HChar *path;
    ULong size; /* 0 for a file that has not been started */
    UInt sequence;
    ULong time;
    Bool is_child;   /* of a process under the tool, whose names it must not take */
    ULong ids;       /* the last context or block that has been written */
    ULong snapshots; /* taken so far */
    ULong map_size;  /* of --pc-out-file */
} FilePosition;

typedef size_t FrameLister(void *, const JrTrack *, uint32_t *, uint64_t *);

/* The path as a user in the starting directory would type it. Valid until the next call. */
const HChar *file_shown_path(const HChar *path);

/* These give False, having said why, if the file cannot be written. */
Bool file_can_write(const HChar *path);
/* If `describe`, writes all notes known so far. `list_frames` is the encoder's hook. */
Bool file_open(const FilePosition *position, Bool describe, FrameLister *list_frames);

/* The Backend's members of these names, for a mode that writes as it goes. */
Bool file_begin(FilePosition *position);
void file_resume(FilePosition *position);
void file_event(ULong time, const JrFields *fields);
Bool file_is_full(void);

void file_note(const JrFields *fields);
void file_info(const HChar *key, const HChar *value);

/* Both update `position`. The first ends the file for this reason, unless a limit already has. */
void file_close(FilePosition *position, JrEnd reason, ULong detail);
void file_set_aside(FilePosition *position);

/* In a forked child: lets go of the parent's file. */
void file_disown(void);

/* Tells the user what was written, and how to read it. */
void file_announce(const FilePosition *position, const HChar *what);

#endif
