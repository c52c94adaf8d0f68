/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing to files in ways that the guest cannot notice. */
#include "jitreg/tool/io.h"

#include "pub_core_vki.h"
#include "pub_core_vkiscnums.h"

#include "pub_core_libcfile.h"
#include "pub_core_libcproc.h"
#include "pub_core_libcsignal.h"
#include "pub_core_syscall.h"

#include "jitreg/base/bytes.h"
#include "jitreg/tool/options.h"

enum {
    LIMIT_FILE_SIZE = 1,
    ERROR_IS_DIRECTORY = 21,
    LOCK_NOW = 2 | 4, /* LOCK_EX | LOCK_NB */
};

const HChar *io_error_text(Int error)
{
    static const struct {
        Int number;
        const HChar *text;
    } more[] = {
        {IO_IN_USE, "Another recording is writing to it"},
        {IO_CUT, "Something has truncated the file"},
        {6, "The pipe has no reader"},
        {20, "Not a directory"},
        {ERROR_IS_DIRECTORY, "Is a directory"},
        {IO_TOO_BIG, "File too large"},
        {IO_NO_SPACE, "No space left on device"},
        {30, "Read-only file system"},
        {32, "Broken pipe"},
        {36, "File name too long"},
        {122, "Disk quota exceeded"},
    };
    for (size_t i = 0; i < JR_COUNT(more); i++) {
        if (more[i].number == error)
            return more[i].text;
    }
    return VG_(strerror)((UWord)error);
}

Int io_open(IoFile *file, const HChar *path, Bool anew)
{
    /* A pipe's reader leaves once it is closed, so only the first opening may wait for one. */
    static Bool has_waited;
    struct vg_stat status;
    file->is_regular = sr_isError(VG_(stat)(path, &status)) || VKI_S_ISREG(status.mode);
    Int waiting = has_waited || options.handover ? VKI_O_NONBLOCK : 0;
    Int access = file->is_regular ? VKI_O_RDWR : VKI_O_WRONLY | waiting;
    has_waited |= !file->is_regular;
    SysRes opened = VG_(open)(path, access | (anew ? VKI_O_CREAT : 0), 0666);
    file->fd = sr_isError(opened) ? -1 : VG_(safe_fd)((Int)sr_Res(opened));
    if (file->fd >= 0 && !file->is_regular)
        VG_(fcntl)(file->fd, VKI_F_SETFL, 0);
    if (file->fd < 0 || !file->is_regular || !anew)
        return io_error_of(opened);
    if (io_error_of(VG_(do_syscall2)(__NR_flock, (UWord)file->fd, LOCK_NOW)) == VKI_EAGAIN) {
        io_close(file);
        return IO_IN_USE;
    }
    io_truncate(file, 0);
    return 0;
}

void io_close(IoFile *file)
{
    if (file->fd >= 0)
        VG_(close)(file->fd);
    file->fd = -1;
}

Int io_probe(const HChar *path)
{
    struct vg_stat status;
    Bool exists = !sr_isError(VG_(stat)(path, &status));
    /* Opening a pipe would tell its reader that all has been written. */
    if (exists && !VKI_S_ISREG(status.mode))
        return VKI_S_ISDIR(status.mode) ? ERROR_IS_DIRECTORY : 0;
    SysRes made = VG_(open)(path, VKI_O_WRONLY | VKI_O_CREAT | VKI_O_EXCL, 0666);
    IoFile file = {.fd = sr_isError(made) ? -1 : (Int)sr_Res(made)};
    Int error = sr_isError(made) ? io_open(&file, path, True) : 0;
    if (!sr_isError(made))
        VG_(unlink)(path);
    io_close(&file);
    return error;
}

ULong io_size_limit(const IoFile *file)
{
    struct vki_rlimit limit;
    return file->is_regular && !VG_(getrlimit)(LIMIT_FILE_SIZE, &limit) ? limit.rlim_cur : ~0ULL;
}

/* The kernel answers a write to a closed pipe with a signal too, which the guest would get. */
static void take_back_sigpipe(void)
{
    vki_sigset_t only;
    vki_siginfo_t unused;
    const struct vki_timespec no_wait = {0, 0};
    VG_(sigemptyset)(&only);
    VG_(sigaddset)(&only, VKI_SIGPIPE);
    VG_(do_syscall4)(__NR_rt_sigtimedwait, (UWord)&only, (UWord)&unused, (UWord)&no_wait,
                     sizeof only);
}

Int io_write(const IoFile *file, const void *bytes, SizeT size, ULong offset)
{
    if (offset + size > io_size_limit(file))
        return IO_TOO_BIG;
    for (SizeT done = 0; done < size;) {
        SysRes result =
            VG_(do_syscall4)(file->is_regular ? __NR_pwrite64 : __NR_write, (UWord)file->fd,
                             (UWord)bytes + done, size - done, offset + done);
        Int error = io_error_of(result);
        if (error == VKI_EINTR)
            continue;
        if (error == VKI_EPIPE)
            take_back_sigpipe();
        if (error || !sr_Res(result))
            return error ? error : IO_NO_SPACE;
        done += sr_Res(result);
    }
    return 0;
}

void io_truncate(const IoFile *file, ULong size)
{
    if (file->fd >= 0 && file->is_regular)
        VG_(do_syscall2)(__NR_ftruncate, (UWord)file->fd, size);
}
