/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A file that the tool writes. */
#include "jitreg/tool/output/file.h"

#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"

#include "jitreg/base/bytes.h"
#include "jitreg/tool/core_access.h"
#include "jitreg/tool/output/descriptor.h"
#include "jitreg/tool/output/quote.h"
#include "jitreg/trace/format.h"

enum {
    LIMIT_FILE_SIZE = 1,
    LOCK_NOW = 2 | 4, /* LOCK_EX | LOCK_NB */
    ERROR_UNSUPPORTED = 95,
    NAMESAKES_MAX = 1 << 20,
};

static const HChar *error_text(Int error)
{
    /* VG_(strerror) knows only a few. */
    static const struct {
        Int number;
        const HChar *text;
    } more[] = {
        {5, "Input/output error"},
        {6, "The pipe has no reader"},
        {19, "No such device"},
        {20, "Not a directory"},
        {21, "Is a directory"},
        {23, "Too many open files in system"},
        {26, "Text file busy"},
        {FILE_TOO_BIG, "File too large"},
        {FILE_NO_SPACE, "No space left on device"},
        {FILE_CANNOT_SEEK, "A pipe cannot take back what was written"},
        {30, "Read-only file system"},
        {32, "Broken pipe"},
        {36, "File name too long"},
        {40, "Too many levels of symbolic links"},
        {107, "Transport endpoint is not connected"},
        {116, "Stale file handle"},
        {122, "Disk quota exceeded"},
    };
    for (size_t i = 0; i < JR_COUNT(more); i++) {
        if (more[i].number == error)
            return more[i].text;
    }
    const HChar *own = jr_error_text((uint64_t)error);
    return own ? own : core_error_text(error);
}

Bool file_succeeded(const File *file, Int error)
{
    if (error)
        VG_(umsg)("Error: cannot write to %s: %s.\n", quote_path(file->path), error_text(error));
    return !error;
}

void file_warn(const File *file, Int error)
{
    VG_(umsg)("Warning: cannot write more of %s: %s.\n", quote_path(file->path), error_text(error));
}

static Int error_of(SysRes result)
{
    return sr_isError(result) ? (Int)sr_Err(result) : 0;
}

static struct vg_stat status_of(const File *file)
{
    struct vg_stat status = {0};
    VG_(fstat)(file->fd, &status);
    return status;
}

/* A regular file is opened for reading too, as a shared mapping needs that. A pipe must not be:
 * it would never lose its last reader. */
static Int open_and_lock(File *file, Int flags)
{
    struct vg_stat status;
    Bool exists = !sr_isError(VG_(stat)(file->path, &status));
    Int access = !exists || VKI_S_ISREG(status.mode) ? VKI_O_RDWR : VKI_O_WRONLY;
    file->fd = descriptor_open(file->path, access | flags);
    if (file->fd < 0)
        return -file->fd;
    core_fcntl(file->fd, VKI_F_SETFL, 0);
    status = status_of(file);
    file->is_open = True;
    file->is_regular = VKI_S_ISREG(status.mode);
    file->is_new = !exists;
    file->is_device = VKI_S_ISCHR(status.mode);
    if (file->is_device ||
        error_of(CORE_SYSCALL(__NR_flock, (UWord)file->fd, LOCK_NOW)) != VKI_EAGAIN)
        return 0;
    file_close(file);
    return JR_ERROR_IN_USE;
}

static Int claim(File *file, Int flags)
{
    Int error = open_and_lock(file, VKI_O_CREAT | flags);
    file->inode = error ? 0 : status_of(file).ino;
    return error;
}

Int file_claim(File *file, HChar *path)
{
    *file = (File){0};
    file->path = path;
    return claim(file, 0);
}

Int file_claim_unused(File *file, HChar *path, ULong run_start)
{
    SizeT length = VG_(strlen)(path);
    *file = (File){.path = VG_(realloc)("jitreg.path", path, length + 16)};
    for (UInt next = 2; next <= NAMESAKES_MAX; next++) {
        Int error = claim(file, VKI_O_NONBLOCK);
        if (!error && (!status_of(file).size || file_time(file) < run_start)) {
            file_truncate(file, 0);
            return 0;
        }
        if (error && error != JR_ERROR_IN_USE)
            return error;
        file_close(file);
        VG_(sprintf)(file->path + length, "-%u", next);
    }
    return VKI_EEXIST;
}

ULong file_time(const File *file)
{
    struct vg_stat status = status_of(file);
    return status.mtime * 1000000000 + status.mtime_nsec;
}

Int file_reopen(File *file)
{
    Int error = open_and_lock(file, VKI_O_NONBLOCK);
    if (error || !file->is_regular)
        return error;
    struct vg_stat status = status_of(file);
    if (status.ino == file->inode && (ULong)status.size == file->size)
        return 0;
    file_close(file);
    return JR_ERROR_CHANGED;
}

void file_close(File *file)
{
    if (file->is_open)
        VG_(close)(file->fd);
    file->is_open = False;
}

void file_release(File *file)
{
    file_close(file);
    VG_(free)(file->path);
    *file = (File){0};
}

void file_remove(File *file)
{
    if (file->is_open && file->is_regular && status_of(file).nlink)
        descriptor_unlink(file->path);
    file_release(file);
}

Int file_check(const File *file)
{
    struct vg_stat status;
    if (!file->is_regular || VG_(fstat)(file->fd, &status))
        return 0;
    if ((ULong)status.size < file->size)
        return JR_ERROR_TRUNCATED;
    /* A file that never had a name, as behind /dev/fd/N, is still someone's. */
    return !status.nlink && sr_isError(VG_(stat)(file->path, &status)) ? JR_ERROR_REMOVED : 0;
}

/* Past it, the kernel would send the guest SIGXFSZ. */
ULong file_size_limit(const File *file)
{
    struct vki_rlimit limit;
    return file->is_regular && !VG_(getrlimit)(LIMIT_FILE_SIZE, &limit) ? limit.rlim_cur : ~0ULL;
}

/* The kernel answers a write to a closed pipe with a signal too, which the guest would get. */
static void take_back_sigpipe(void)
{
    const vki_sigset_t only = {{1UL << (VKI_SIGPIPE - 1)}};
    vki_siginfo_t unused;
    const struct vki_timespec no_wait = {0, 0};
    CORE_SYSCALL(__NR_rt_sigtimedwait, (UWord)&only, (UWord)&unused, (UWord)&no_wait, sizeof only);
}

Int file_write(File *file, const void *bytes, SizeT size, ULong offset)
{
    if (offset + size > file_size_limit(file))
        return FILE_TOO_BIG;
    for (SizeT done = 0; done < size;) {
        SysRes result = CORE_SYSCALL(file->is_regular ? __NR_pwrite64 : __NR_write, (UWord)file->fd,
                                     (UWord)bytes + done, size - done, offset + done);
        Int error = error_of(result);
        if (error == VKI_EINTR)
            continue;
        if (error == VKI_EPIPE)
            take_back_sigpipe();
        if (error || !sr_Res(result))
            return error ? error : FILE_NO_SPACE;
        done += sr_Res(result);
        file->size = VG_MAX(file->size, offset + done);
    }
    return 0;
}

Bool file_read(const File *file, void *bytes, SizeT size, ULong offset)
{
    SysRes result = CORE_SYSCALL(__NR_pread64, (UWord)file->fd, (UWord)bytes, size, offset);
    return !sr_isError(result) && sr_Res(result) == size;
}

Int file_allocate(File *file, ULong start, ULong end)
{
    static const UChar zeros[4096];
    if (end > file_size_limit(file))
        return FILE_TOO_BIG;
    Int error = error_of(CORE_SYSCALL(__NR_fallocate, (UWord)file->fd, 0, start, end - start));
    if (!error)
        file->size = VG_MAX(file->size, end);
    /* Here the blocks stay unsure, but at least the file reaches that far. */
    return error == ERROR_UNSUPPORTED ? file_write(file, zeros, sizeof zeros, end - sizeof zeros)
                                      : error;
}

void file_truncate(File *file, ULong size)
{
    if (file->is_open && file->is_regular)
        CORE_SYSCALL(__NR_ftruncate, (UWord)file->fd, size);
    file->size = size;
}

void file_hand_over(File *file, Handover *handover)
{
    Bool is_kept = file->is_open && core_fcntl(file->fd, VKI_F_GETFD, 0) == 0;
    is_kept = handover_number(handover, is_kept) != 0;
    file->fd = (Int)handover_number(handover, (UInt)file->fd);
    file->inode = handover_number(handover, file->inode);
    file->size = handover_number(handover, file->size);
    file->path = handover_text(handover, file->path);
    if (handover->saved || !is_kept || !file->path || status_of(file).ino != file->inode)
        return;
    file->is_regular = VKI_S_ISREG(status_of(file).mode);
    file->is_device = VKI_S_ISCHR(status_of(file).mode);
    file->fd = descriptor_adopt(file->fd);
    file->is_open = file->fd >= 0;
}
