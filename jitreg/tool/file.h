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
} FilePosition;

/* This process's file, by --jitreg-out-file. A child never takes its parent's name. */
const HChar *file_choose_path(const HChar *parents);

/* Opens the file and, if `describe`, writes all notes known so far. Gives False, having said why,
 * if that fails. `list_frames` is the encoder's hook. */
Bool file_open(const FilePosition *position, Bool describe,
               size_t (*list_frames)(void *, const JrTrack *, uint32_t *, uint64_t *));

void file_note(const JrFields *fields);
void file_info(const HChar *key, const HChar *value);

/* Ends the file for this reason, unless a limit has already ended it, and updates `position`. */
void file_close(FilePosition *position, JrEnd reason, ULong detail);

/* In a forked child: lets go of the parent's file. */
void file_disown(void);

/* Tells the user what was written, and how to read it. */
void file_announce(const FilePosition *position, const HChar *what);

#endif
