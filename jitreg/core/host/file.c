/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Comparing the statuses of files. */
#include "jitreg/core/host/file.h"

#include "pub_core_libcproc.h"

bool jr_file_is_same(const struct vg_stat *a, const struct vg_stat *b)
{
    return a->dev == b->dev && a->ino == b->ino;
}

bool jr_file_is_at(const HChar *path, const struct vg_stat *status)
{
    struct vg_stat named;
    return !sr_isError(VG_(stat)(path, &named)) && jr_file_is_same(&named, status);
}

bool jr_file_is_regular(Int fd, struct vg_stat *status)
{
    return VG_(fstat)(fd, status) == 0 && VKI_S_ISREG(status->mode);
}

bool jr_file_predates_run(const HChar *path)
{
    struct vg_stat status;
    struct vki_timeval now;
    if (sr_isError(VG_(stat)(path, &status)))
        return false;
    VG_(gettimeofday)(&now, NULL);
    Long started = now.tv_sec * 1000LL + now.tv_usec / 1000 - VG_(read_millisecond_timer)();
    return (Long)(status.mtime * 1000 + status.mtime_nsec / 1000000) <= started;
}
