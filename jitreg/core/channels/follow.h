/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One perf map or jitdump, read as it grows, though it may be replaced or rewritten at any time.
 *
 * Each byte is read once. A file that cannot be read or trusted is left alone, with the reason in
 * its tally's `refusal`. Whatever takes a JrFollower that is not const may discard translations. */
#ifndef JITREG_CORE_CHANNELS_FOLLOW_H
#define JITREG_CORE_CHANNELS_FOLLOW_H

#include "pub_core_basics.h"
#include "pub_core_vki.h"

#include "pub_core_libcfile.h"

#include "jitreg/core/channels/intake.h"

enum {
    JR_FOLLOW_TAIL = 32
};

/* Others may read it, and may change only `next` and `intake`. */
typedef struct JrFollower {
    struct JrFollower *next;
    JrIntake intake;
    JrStream stream; /* of the file's own bytes */

    /* Which file the path led to, and how far it has been read. */
    Int fd; /* kept open, as the guest may unlink the file; or -1 */
    bool exists;
    struct vg_stat seen;
    Long offset;
    Long stale_end; /* what comes before was left by an earlier program */
    Long old_end;   /* while the guest overwrites the file in place, where it used to end; or 0 */
    UChar tail[JR_FOLLOW_TAIL]; /* the bytes before `offset`, to notice a rewrite */
    Int tail_size;

    bool ours;    /* the guest has opened it for writing */
    bool rewound; /* the guest's next write may not be at the end */
    bool left;    /* it is no longer read: the guest's writes stand for it */
} JrFollower;

/* Copies `path`, which need not exist, and reads nothing yet. The follower is never freed. */
JrFollower *jr_follow_new(const HChar *path, JrFileFormat format);

/* Whatever the file holds now is never parsed. */
void jr_follow_skip_stale(JrFollower *file);

/* Reads what is new, and starts over if the file was replaced or rewritten. With nothing new it
 * costs two system calls for a file that is held open, and five or so for another. */
void jr_follow_poll(JrFollower *file);

/* The guest has opened the file. `overwrites` says that it may write over what is there. */
void jr_follow_opened(JrFollower *file, bool overwrites);

/* The guest has moved one of its descriptors for the file to `position`. */
void jr_follow_sought(JrFollower *file, Long position);

/* The guest wrote `size` bytes through `fd`, which is this file's and has this status. They lie at
 * `position` or, if that is negative, just before the descriptor's own. */
void jr_follow_written(JrFollower *file, Int fd, const struct vg_stat *status, Long position,
                       Long size);

/* Reads nothing of the file with this status from now on. One that replaces it is read again. */
void jr_follow_leave(JrFollower *file, const struct vg_stat *status);

/* Whether the path last led to the file with this status. */
bool jr_follow_is(const JrFollower *file, const struct vg_stat *status);

/* Whether reading the file will bring what is written to the one with this status. */
bool jr_follow_reads(const JrFollower *file, const struct vg_stat *status);

#endif
