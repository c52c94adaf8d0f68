/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One perf map or jitdump, read as it grows. files.c keeps the set of them. */
#ifndef JITREG_CORE_FOLLOW_H
#define JITREG_CORE_FOLLOW_H

#include "jitreg/core/glue.h"

#include "pub_core_vki.h"

#include "pub_core_libcfile.h"

#include "jitreg/debug/records.h"
#include "jitreg/registry/jitdump.h"
#include "jitreg/registry/perf_map.h"

enum {
    JR_FOLLOW_TAIL = 32
};

typedef struct JrFollower {
    struct JrFollower *next;
    HChar *path;
    const HChar *pattern; /* the --jit-symbols value that `path` came from, or NULL */
    JrSource source;      /* JR_SOURCE_COUNT until the first bytes of such a file tell */
    JrTally tally;

    /* Which file the path led to, and how far it has been read. */
    Int fd; /* kept open, as the guest may unlink the file; or -1 */
    bool exists;
    struct vg_stat seen;
    Long offset;
    Long stale_end; /* what comes before was left by an earlier program */
    Long old_end;   /* while the guest overwrites the file in place, where it used to end; or 0 */
    UChar tail[JR_FOLLOW_TAIL]; /* the bytes before `offset`, to notice a rewrite */
    Int tail_size;

    bool ours;      /* the guest has opened it for writing */
    bool rewound;   /* the guest's next write may not be at the end */
    bool forked;    /* another process may write to it too */
    bool inherited; /* it is an ancestor's */

    JrPerfMap map;
    JrPerfMap own_lines; /* once forked: a map's lines, taken from this process's own writes */
    JrJitdump dump;
    JrRecords records;
} JrFollower;

/* ---- follow.c: the file. All of these may discard translations. ---- */

/* Whatever the file holds now is never parsed. */
void jr_follow_skip_stale(JrFollower *file);

/* Reads what is new, and starts over if the file was replaced or rewritten. */
void jr_follow_poll(JrFollower *file);

/* The guest wrote `size` bytes through `fd`, at `position` or, if that is negative, just before the
 * descriptor's own. False if the descriptor is no longer this file's. */
bool jr_follow_written(JrFollower *file, Int fd, Long position, Long size);

bool jr_follow_is(const JrFollower *file, const struct vg_stat *status);

/* ---- intake.c: its contents ---- */

void jr_intake_feed(JrFollower *file, const void *bytes, SizeT size);

/* The guest wrote these bytes of its memory to the file. */
void jr_intake_own(JrFollower *file, Addr bytes, SizeT size);

/* The next bytes are the start of a file. */
void jr_intake_restart(JrFollower *file);

/* Takes a map's last line though it has no newline. If more of it comes, the whole replaces it. */
void jr_intake_pause(JrFollower *file);

/* No more will come. */
void jr_intake_finish(JrFollower *file);

/* ---- intake_tables.c: a jitdump's lines and unwind data ---- */

/* For a JrSymbolSink whose context is the follower. */
void jr_intake_lines(void *context, JrCursor body);
void jr_intake_unwind(void *context, JrCursor body);

/* Has `add` register a load record, and gives it the tables that wait for it. If `add` is NULL, the
 * code is another process's and they are dropped. */
void jr_intake_load(JrFollower *file, const JrSymbol *symbol,
                    void (*add)(JrFollower *file, const JrSymbol *symbol));

void jr_intake_drop_records(JrFollower *file);

/* ---- files.c ---- */

const JrFollower *jr_core_files(void);

#endif
