/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading each byte of a growing file once, though it may be replaced or rewritten at any time. */
#include "jitreg/core/channels/follow.h"

#include "pub_core_clientstate.h"
#include "pub_core_libcproc.h"
#include "pub_core_mallocfree.h"

#include "jitreg/base/bytes.h"
#include "jitreg/core/host/file.h"
#include "jitreg/core/host/heap.h"

enum {
    FOLLOW_BLOCK = 64 * 1024,
    /* Valgrind keeps only a dozen descriptors from the guest, and ends the run when it lacks one.
     */
    FOLLOW_MOST_HELD = 4
};

#define FOLLOW_SIZE_MAX ((Long)16 << 30)

static Int follow_held;

JrFollower *jr_follow_new(const HChar *path, JrFileFormat format)
{
    JrFollower *file = jr_alloc(&jr_core_allocator, 1, sizeof *file);
    file->intake = (JrIntake){.path = VG_(strdup)("jitreg.path", path), .format = format};
    file->fd = -1;
    jr_intake_start(&file->stream, &file->intake, false);
    return file;
}

bool jr_follow_is(const JrFollower *file, const struct vg_stat *status)
{
    return file->exists && jr_file_is_same(&file->seen, status);
}

static void follow_restart(JrFollower *file, Long offset)
{
    file->offset = file->stale_end = offset;
    file->old_end = 0;
    file->tail_size = 0;
    jr_intake_start(&file->stream, &file->intake, false);
}

/* Gives how many new bytes it put after the tail's copy in `block`; -1 if the tail has changed. */
static Int follow_read_block(JrFollower *file, Int fd, Long end, UChar *block)
{
    Int wanted = (Int)VG_MIN(end - file->offset, FOLLOW_BLOCK);
    SysRes result = VG_(pread)(fd, block, file->tail_size + wanted, file->offset - file->tail_size);
    if (sr_isError(result)) {
        file->intake.tally.refusal = "it cannot be read";
        return 0;
    }
    Int size = (Int)sr_Res(result);
    return size >= file->tail_size && jr_equal(block, file->tail, file->tail_size)
               ? size - file->tail_size
               : -1;
}

static void follow_read_to(JrFollower *file, Int fd, Long end)
{
    static UChar block[JR_FOLLOW_TAIL + FOLLOW_BLOCK];
    if (end > FOLLOW_SIZE_MAX) {
        file->intake.tally.refusal = "it is past the limit of 16 GiB";
        return;
    }
    for (bool restarted = false; file->offset < end;) {
        Int size = follow_read_block(file, fd, end, block);
        if (size < 0 && !restarted) {
            follow_restart(file, 0);
            restarted = true;
            continue;
        }
        /* The format of a given file is told from its first bytes. */
        if (size <= 0 || (file->stream.format == JR_FILE_UNKNOWN && size < JR_JITDUMP_MAGIC_SIZE))
            return;
        const UChar *block_end = block + file->tail_size + size;
        jr_intake_feed(&file->stream, block_end - size, size);
        file->offset += size;
        file->tail_size = VG_MIN(file->tail_size + size, JR_FOLLOW_TAIL);
        jr_copy(file->tail, block_end - file->tail_size, file->tail_size);
    }
}

static void follow_catch_up(JrFollower *file, Int fd, const struct vg_stat *status)
{
    /* Of the guest's own rewrites we hear directly. Going by the time would be wrong for those, as
     * it changes before the size does while another thread appends. */
    bool touched = status->mtime != file->seen.mtime || status->mtime_nsec != file->seen.mtime_nsec;
    if (status->size < file->seen.size || (status->size == file->offset && touched && !file->ours))
        follow_restart(file, 0);
    file->seen = *status;
    if (status->size > file->old_end)
        file->old_end = 0;
    if (!file->old_end)
        follow_read_to(file, fd, status->size);
}

static void follow_hold(JrFollower *file, Int fd)
{
    if (file->fd >= 0) {
        VG_(close)(file->fd);
        follow_held--;
    }
    file->fd = -1;
    if (fd >= 0 && !file->intake.pattern && follow_held < FOLLOW_MOST_HELD)
        file->fd = VG_(fcntl)(fd, VKI_F_DUPFD_CLOEXEC, VG_(fd_hard_limit));
    follow_held += file->fd >= 0;
}

/* Anyone can put a file in /tmp. One that the user named needs only to be of a kind that ends. */
static const HChar *follow_distrust(const JrFollower *file, const struct vg_stat *status)
{
    HChar target;
    if (!file->intake.pattern && VG_(readlink)(file->intake.path, &target, 1) >= 0)
        return "it is a symbolic link";
    if (!VKI_S_ISREG(status->mode))
        return "it is not a regular file";
    if (!file->intake.pattern && status->uid != (UInt)VG_(geteuid)())
        return "it belongs to another user";
    return NULL;
}

/* Opens what the path leads to, unless that file is held already or was left. -1 if there is none.
 */
static Int follow_open(JrFollower *file, struct vg_stat *status)
{
    struct vg_stat named;
    if (sr_isError(VG_(stat)(file->intake.path, &named)) ||
        ((file->fd >= 0 || file->left) && jr_follow_is(file, &named)))
        return -1;
    file->intake.tally.refusal = follow_distrust(file, &named);
    if (file->intake.tally.refusal)
        return -1;
    /* The path may lead elsewhere by now, so the open must not block, and is checked. */
    Int fd = VG_(fd_open)(file->intake.path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0);
    if (fd < 0) {
        file->intake.tally.refusal = "it cannot be opened";
        return -1;
    }
    if (VG_(fstat)(fd, status) != 0 || !jr_file_is_same(status, &named) ||
        follow_distrust(file, status)) {
        VG_(close)(fd);
        return -1;
    }
    if (!jr_follow_is(file, status)) {
        jr_intake_pause(&file->stream);
        follow_restart(file, 0);
        file->seen = *status;
        file->exists = true;
        file->ours = file->left = false;
        file->intake.forked = file->intake.inherited;
    }
    follow_hold(file, fd);
    return fd;
}

bool jr_follow_reads(const JrFollower *file, const struct vg_stat *status)
{
    return jr_follow_is(file, status) && !file->left &&
           (file->fd >= 0 || (status->nlink > 0 && !file->intake.tally.refusal));
}

void jr_follow_leave(JrFollower *file, const struct vg_stat *status)
{
    follow_hold(file, -1);
    follow_restart(file, 0);
    file->seen = *status;
    file->exists = file->left = true;
    file->intake.tally.refusal = NULL;
}

void jr_follow_skip_stale(JrFollower *file)
{
    struct vg_stat status;
    Int fd = follow_open(file, &status);
    if (fd < 0)
        return;
    follow_restart(file, status.size);
    Int size = (Int)VG_MIN(status.size, JR_FOLLOW_TAIL);
    SysRes result = VG_(pread)(fd, file->tail, size, status.size - size);
    if (!sr_isError(result) && (Int)sr_Res(result) == size)
        file->tail_size = size;
    VG_(close)(fd);
}

void jr_follow_poll(JrFollower *file)
{
    struct vg_stat status;
    if (file->fd >= 0 && VG_(fstat)(file->fd, &status) == 0)
        follow_catch_up(file, file->fd, &status);
    Int fd = follow_open(file, &status);
    if (fd < 0)
        return;
    follow_catch_up(file, fd, &status);
    VG_(close)(fd);
}

void jr_follow_opened(JrFollower *file, bool overwrites)
{
    file->ours = true;
    file->rewound |= overwrites;
}

void jr_follow_sought(JrFollower *file, Long position)
{
    file->rewound |= position < file->offset;
}

/* Reads as far as the guest has come in overwriting the file, and nothing of the old rest. */
static void follow_overwritten(JrFollower *file, Long start, Long end)
{
    Long old_end = VG_MAX(file->old_end, file->offset);
    if (start < file->offset)
        follow_restart(file, VG_MIN(start, file->stale_end));
    else if (start > file->offset)
        follow_restart(file, start);
    Int fd = file->fd >= 0 ? file->fd
                           : VG_(fd_open)(file->intake.path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0);
    follow_read_to(file, fd, end);
    if (fd >= 0 && fd != file->fd)
        VG_(close)(fd);
    file->old_end = end < old_end ? old_end : 0;
}

void jr_follow_written(JrFollower *file, Int fd, const struct vg_stat *status, Long position,
                       Long size)
{
    if (!file->intake.forked && (file->rewound || file->old_end || position >= 0)) {
        Long start = position >= 0 ? position : VG_(lseek)(fd, 0, VKI_SEEK_CUR) - size;
        if (start >= 0 && (start < file->offset || file->old_end))
            follow_overwritten(file, start, start + size);
    }
    file->rewound = false;
    if (file->fd >= 0)
        follow_catch_up(file, file->fd, status);
    else
        jr_follow_poll(file);
}
