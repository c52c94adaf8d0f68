/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file that the tool writes, in ways that the guest cannot notice.
 *
 * A file is *claimed* while it is open: it is locked, and no other recording takes it. An error is
 * an errno value, one of JrError, or 0 for none. */
#ifndef JITREG_TOOL_OUTPUT_FILE_H
#define JITREG_TOOL_OUTPUT_FILE_H

#include "pub_tool_basics.h"

#include "jitreg/tool/output/handover.h"

enum {
    FILE_TOO_BIG = 27,
    FILE_NO_SPACE = 28,
    FILE_CANNOT_SEEK = 29,
};

/* All zeros is no file. Only this module changes the members. */
typedef struct {
    HChar *path;
    Bool is_open;
    Bool is_regular; /* a pipe ignores offsets, and cannot be truncated */
    Bool is_device;  /* such as /dev/null, which all may share */
    Bool is_new;     /* the claim made it */
    Int fd;
    ULong inode;
    ULong size; /* as the tool left it */
} File;

/* Both take over `path`, which must be allocated, even if they fail. */

/* Claims the path that the user chose, and leaves its contents. Waits for a pipe's reader. */
Int file_claim(File *file, HChar *path);
/* Claims and empties a path that the tool made up. If that is in use, or holds what was written
 * since `run_start`, takes the first free one of PATH-2, PATH-3 and so on. */
Int file_claim_unused(File *file, HChar *path, ULong run_start);

/* When it last changed, in nanoseconds by its file system's clock. */
ULong file_time(const File *file);

/* Claims a closed file again, provided that nobody has changed it. */
Int file_reopen(File *file);
void file_close(File *file);
/* Closes it, and leaves no file in `file`. */
void file_release(File *file);
/* The same, and removes a regular file from its directory. */
void file_remove(File *file);

/* Whether someone has truncated or removed an open file. */
Int file_check(const File *file);

/* After a failure, some of the bytes may have been written. */
Int file_write(File *file, const void *bytes, SizeT size, ULong offset);
Bool file_read(const File *file, void *bytes, SizeT size, ULong offset);
/* Has the file system set aside the blocks of a range that is new or holds nothing of value. */
Int file_allocate(File *file, ULong start, ULong end);
void file_truncate(File *file, ULong size);

/* The size past which a write fails. */
ULong file_size_limit(const File *file);

/* Saves or restores it. A restored file is open if its descriptor was kept across the exec. */
void file_hand_over(File *file, Handover *handover);

/* Tells the user that the file cannot be written at all, unless `error` is 0. */
Bool file_succeeded(const File *file, Int error);
/* Tells the user that no more of it can be. */
void file_warn(const File *file, Int error);

#endif
