/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One perf map or jitdump, read as it grows. files.c keeps the set of them. */
#ifndef JITREG_CORE_FOLLOW_H
#define JITREG_CORE_FOLLOW_H

#include "jitreg/core/glue.h"

#include "pub_core_vki.h"

#include "pub_core_libcfile.h"

#include "jitreg/debuginfo/records.h"
#include "jitreg/registry/jitdump.h"
#include "jitreg/registry/perf_map.h"

enum {
    JR_FOLLOW_TAIL = 32
};

typedef struct JrFollower JrFollower;

/* A sequence of bytes that is being parsed: those of a file, or those that the guest writes through
 * one opening of it. Both are always parsed, but a name is taken from only one. */
typedef struct {
    JrFollower *file;
    JrSource source; /* JR_SOURCE_COUNT until the first bytes tell */
    bool is_written; /* it is what the guest writes */
    bool is_sole;    /* and the file is not read, so nothing else brings these names */
    JrPerfMap map;
    JrJitdump dump;
    JrRecords records;
} JrStream;

struct JrFollower {
    JrFollower *next;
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
    bool left;      /* it is no longer read: the guest's writes stand for it */

    JrStream stream;
};

/* ---- follow.c: the file. All of these may discard translations. ---- */

/* Whatever the file holds now is never parsed. */
void jr_follow_skip_stale(JrFollower *file);

/* Reads what is new, and starts over if the file was replaced or rewritten. */
void jr_follow_poll(JrFollower *file);

/* The guest wrote `size` bytes through `fd`, which is this file's and has this status. They lie at
 * `position` or, if that is negative, just before the descriptor's own. */
void jr_follow_written(JrFollower *file, Int fd, const struct vg_stat *status, Long position,
                       Long size);

/* Whether reading the file will bring what is written to the one with this status. */
bool jr_follow_reads(const JrFollower *file, const struct vg_stat *status);

/* Reads nothing of the file with this status from now on. One that replaces it is read again. */
void jr_follow_leave(JrFollower *file, const struct vg_stat *status);

bool jr_follow_is(const JrFollower *file, const struct vg_stat *status);

/* ---- intake.c: its contents ---- */

/* The next bytes are the first. `stream` is all zeros, or was started before. */
void jr_intake_start(JrStream *stream, JrFollower *file, bool is_written);

void jr_intake_feed(JrStream *stream, const void *bytes, SizeT size);

/* Takes a map's last line though it has no newline. If more of it comes, the whole replaces it. */
void jr_intake_pause(JrStream *stream);

/* No more will come. */
void jr_intake_finish(JrStream *stream);

/* ---- intake_tables.c: a jitdump's lines and unwind data ---- */

/* For a JrSymbolSink whose context is the stream. */
void jr_intake_lines(void *context, JrCursor body);
void jr_intake_unwind(void *context, JrCursor body);
void jr_intake_drop_records(void *context);

/* Has `add` register a load record, and gives it the tables that wait for it. If `add` is NULL, the
 * code is another process's and they are dropped. */
void jr_intake_load(JrStream *stream, const JrSymbol *symbol,
                    void (*add)(JrFollower *file, const JrSymbol *symbol));

/* ---- files.c ---- */

const JrFollower *jr_core_files(void);

#endif
