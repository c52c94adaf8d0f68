/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/core/cache/directory.h"

#include "pub_core_vki.h"

#include "pub_core_clientstate.h"
#include "pub_core_libcbase.h"
#include "pub_core_libcfile.h"
#include "pub_core_libcprint.h"
#include "pub_core_libcproc.h"
#include "pub_core_seqmatch.h"
#include "pub_core_syscall.h"
#include "pub_core_vkiscnums.h"

enum {
    NAME_SIZE = 64,
    PATH_SIZE = VKI_PATH_MAX + NAME_SIZE,
    AT_SYMLINK_FOLLOW = 0x400,
    RLIMIT_FSIZE = 1,
#if defined(VGA_amd64) || defined(VGA_x86) || defined(VGA_s390x) || defined(VGA_riscv64)
    O_TMPFILE = 020200000
#else
    O_TMPFILE = 020040000
#endif
};

static const HChar *cause_of(SysRes result)
{
    return sr_isError(result) ? VG_(strerror)(sr_Err(result)) : NULL;
}

static bool is_private(const struct vg_stat *status)
{
    return status->uid == (UInt)VG_(geteuid)() && !(status->mode & (VKI_S_IWGRP | VKI_S_IWOTH));
}

static void path_of_file(const JrDirectory *directory, HChar path[PATH_SIZE])
{
    VG_(snprintf)(path, PATH_SIZE, "%s/%016llx.translations", directory->path,
                  (ULong)directory->identity);
}

/* Gives a descriptor that the guest can neither see nor close. */
static const HChar *open_hidden(Int *fd, const HChar *path, Int flags)
{
    SysRes opened = VG_(open)(path, flags, VKI_S_IRUSR | VKI_S_IWUSR);
    if (sr_isError(opened))
        return cause_of(opened);
    *fd = VG_(fcntl)((Int)sr_Res(opened), VKI_F_DUPFD_CLOEXEC, (Addr)VG_(fd_hard_limit));
    VG_(close)((Int)sr_Res(opened));
    return *fd < 0 ? "Too many open files" : NULL;
}

static const HChar *open_old(JrDirectory *directory)
{
    HChar path[PATH_SIZE];
    struct vg_stat status;
    path_of_file(directory, path);
    if (open_hidden(&directory->old_fd, path, VKI_O_RDONLY | VKI_O_NONBLOCK) ||
        VG_(fstat)(directory->old_fd, &status) != 0)
        return NULL;
    if (!is_private(&status))
        return "another user can write to a file in it";
    /* An empty file has been cut, and must not pass for a missing one. */
    directory->old_size = (uint64_t)VG_MAX(status.size, 1);
    VG_(do_syscall4)(__NR_utimensat, (UWord)directory->old_fd, 0, 0, 0);
    return NULL;
}

const HChar *jr_directory_open(JrDirectory *directory)
{
    struct vg_stat status;
    SysRes made =
        VG_(do_syscall3)(__NR_mkdirat, (UWord)VKI_AT_FDCWD, (UWord)directory->path, VKI_S_IRWXU);
    SysRes found = VG_(stat)(directory->path, &status);
    if (sr_isError(found))
        return cause_of(sr_isError(made) ? made : found);
    if (!VKI_S_ISDIR(status.mode))
        return "it is not a directory";
    if (!is_private(&status))
        return "another user can write to it";
    const HChar *refusal = open_old(directory);
    if (!refusal)
        directory->write_failure =
            open_hidden(&directory->new_fd, directory->path, O_TMPFILE | VKI_O_WRONLY);
    return refusal;
}

static bool read_old(void *context, void *to, size_t size, uint64_t offset)
{
    const JrDirectory *directory = context;
    SysRes result = VG_(pread)(directory->old_fd, to, (Int)size, (OffT)offset);
    return !sr_isError(result) && sr_Res(result) == size;
}

static bool append_to_new(void *context, const void *from, size_t size)
{
    JrDirectory *directory = context;
    /* Going past this limit would send the guest a signal. */
    struct vki_rlimit limit;
    directory->new_size += size;
    if (VG_(getrlimit)(RLIMIT_FSIZE, &limit) == 0 && directory->new_size > limit.rlim_cur)
        directory->write_failure = "File too large";
    for (const UChar *at = from; size > 0 && !directory->write_failure;) {
        SysRes result = VG_(do_syscall3)(__NR_write, (UWord)directory->new_fd, (UWord)at, size);
        if (sr_isError(result) && sr_Err(result) == VKI_ENOSPC)
            directory->write_failure = "No space left on device";
        else
            directory->write_failure = cause_of(result);
        at += sr_Res(result);
        size -= sr_Res(result);
    }
    return !directory->write_failure;
}

JrStoreFiles jr_directory_files(JrDirectory *directory)
{
    return (JrStoreFiles){read_old, append_to_new, directory};
}

/* Gives the size of all the cache's files, and the path of the one used longest ago. */
static uint64_t survey(const JrDirectory *directory, HChar oldest[PATH_SIZE])
{
    uint64_t total = 0;
    ULong oldest_time = ~0ULL;
    ULong buffer[512];
    Int fd = VG_(fd_open)(directory->path, VKI_O_RDONLY, 0);
    for (Int size; (size = VG_(getdents64)(fd, (void *)buffer, sizeof buffer)) > 0;) {
        for (Int at = 0; at < size;) {
            const struct vki_dirent64 *entry = (const void *)((const UChar *)buffer + at);
            at += entry->d_reclen;
            HChar path[PATH_SIZE];
            struct vg_stat status;
            VG_(snprintf)(path, PATH_SIZE, "%s/%s", directory->path, entry->d_name);
            if (!VG_(string_match)("????????????????.translations*", entry->d_name) ||
                sr_isError(VG_(stat)(path, &status)))
                continue;
            total += (uint64_t)status.size;
            ULong time = status.mtime * 1000000000 + status.mtime_nsec;
            if (time < oldest_time)
                VG_(strcpy)(oldest, path);
            oldest_time = VG_MIN(oldest_time, time);
        }
    }
    VG_(close)(fd);
    return total;
}

const HChar *jr_directory_publish(JrDirectory *directory)
{
    HChar unnamed[NAME_SIZE];
    HChar path[PATH_SIZE];
    HChar temporary[PATH_SIZE + NAME_SIZE];
    /* Not /proc/self, which has no descriptors once the main thread has ended. */
    VG_(sprintf)(unnamed, "/proc/thread-self/fd/%d", directory->new_fd);
    path_of_file(directory, path);
    VG_(sprintf)(temporary, "%s.%d", path, VG_(getpid)());
    VG_(unlink)(temporary);
    SysRes linked = VG_(do_syscall5)(__NR_linkat, (UWord)VKI_AT_FDCWD, (UWord)unnamed,
                                     (UWord)VKI_AT_FDCWD, (UWord)temporary, AT_SYMLINK_FOLLOW);
    if (sr_isError(linked))
        return cause_of(linked);
    if (VG_(rename)(temporary, path) != 0) {
        VG_(unlink)(temporary);
        return "its file cannot be replaced";
    }
    while (survey(directory, path) > directory->size_limit && VG_(unlink)(path) == 0) {
    }
    return NULL;
}

void jr_directory_stop_writing(JrDirectory *directory)
{
    if (!directory->write_failure)
        VG_(close)(directory->new_fd);
    directory->write_failure = "the file is another process's";
}
