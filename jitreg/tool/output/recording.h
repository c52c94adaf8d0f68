/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A recording: a file in the trace format, with its opening facts and its ending. One at a time is
 * being written; while none is, facts and events are dropped. */
#ifndef JITREG_TOOL_OUTPUT_RECORDING_H
#define JITREG_TOOL_OUTPUT_RECORDING_H

#include "jitreg/tool/output/chunks.h"

extern JrEncoder recording_encoder;

/* Where a recording stands while it is not being written. All zeros is its start. */
typedef struct {
    Chunks chunks;
    UInt sequence;
    ULong time;
} RecordingPosition;

typedef struct {
    File file;
    RecordingPosition position;
} Recording;

typedef size_t FrameLister(void *, const JrEncodedStack *, uint32_t *, uint64_t *);

/* Starts writing this program's part: the header of a new file, then the command, the options and
 * the versions. `recording` must stay at its address until it is suspended. `list_frames` is the
 * encoder's hook, and `survives_kill` is as for chunks_begin. False if the file is not open, and,
 * having said why, if not even the header can be written. */
Bool recording_begin(Recording *recording, FrameLister *list_frames, Bool survives_kill);
/* Goes on with one that this program has suspended or ended. */
void recording_resume(Recording *recording, FrameLister *list_frames, Bool survives_kill);

void recording_fact(const JrFields *fields);
void recording_info(const HChar *key, const HChar *value);
void recording_event(ULong time, const JrFields *fields);

/* Whether events are dropped. */
Bool recording_is_full(void);

/* `hook` is called as each recording ends. It gives NULL, or what the recording lacks, such as
 * "calls deeper than 100 frames"; the recording is then not complete. */
void recording_ask_what_is_missing(const HChar *(*hook)(void));

/* Both stop writing, and leave the file open. The first ends the recording for this reason, unless
 * a limit or a failure already has. */
void recording_end(JrEnd reason, ULong detail);
void recording_suspend(void);

/* Takes back all that was written since `position`, or if it cannot, ends with the cause. */
void recording_rewind(Recording *recording, RecordingPosition position);

/* In a forked child: stops writing the parent's recording, without touching it. */
void recording_disown(void);

void recording_hand_over(Recording *recording, Handover *handover);

/* Tells the user what was written, and how to read it. `what` may be NULL, for silence. */
void recording_announce(const Recording *recording, const HChar *what);

#endif
