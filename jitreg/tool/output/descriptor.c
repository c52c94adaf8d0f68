/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Descriptors that the guest can neither use nor close. */
#include "jitreg/tool/output/descriptor.h"

#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"

#include "jitreg/tool/core_access.h"

enum {
    RESERVED = 8,
    DIRECTORIES_MAX = 3,
    OPEN_PATH_ONLY = 010000000, /* O_PATH */
};

static struct {
    HChar *path; /* with its last slash */
    Int fd;
} directories[DIRECTORIES_MAX];
static UInt directory_count;

/* Valgrind's own reserve has little to spare, and it ends the run if that runs out. This grows it
 * the way that Valgrind made it: upwards if the system allows, and else at the guest's expense. */
void descriptor_reserve(void)
{
    struct vki_rlimit limit;
    if (VG_(getrlimit)(VKI_RLIMIT_NOFILE, &limit))
        return;
    limit.rlim_cur += RESERVED;
    if (VG_(setrlimit)(VKI_RLIMIT_NOFILE, &limit) && core_guest_fd_limit() > 2 * RESERVED)
        core_set_guest_fd_limit(core_guest_fd_limit() - RESERVED);
}

void descriptor_keep_across_exec(Int fd, Bool keep)
{
    core_fcntl(fd, VKI_F_SETFD, keep ? 0 : VKI_FD_CLOEXEC);
}

Int descriptor_adopt(Int fd)
{
    Int moved = core_fcntl(fd, VKI_F_DUPFD_CLOEXEC, (Addr)core_guest_fd_limit());
    VG_(close)(fd);
    return moved < 0 ? -VKI_EMFILE : moved;
}

static SizeT directory_length(const HChar *path)
{
    const HChar *slash = VG_(strrchr)(path, '/');
    return slash && slash[1] ? (SizeT)(slash + 1 - path) : 0;
}

/* Makes `*path` relative to the directory that it gives. */
static Int find_directory(const HChar **path)
{
    SizeT length = directory_length(*path);
    for (UInt i = 0; i < directory_count; i++) {
        if (VG_(strlen)(directories[i].path) == length &&
            VG_STREQN(length, *path, directories[i].path)) {
            *path += length;
            return directories[i].fd;
        }
    }
    return VKI_AT_FDCWD;
}

Int descriptor_open(const HChar *path, Int flags)
{
    Int directory = find_directory(&path);
    SysRes opened = CORE_SYSCALL(__NR_openat, (UWord)directory, (UWord)path, (UWord)flags, 0666);
    return sr_isError(opened) ? -(Int)sr_Err(opened) : descriptor_adopt((Int)sr_Res(opened));
}

void descriptor_unlink(const HChar *path)
{
    Int directory = find_directory(&path);
    CORE_SYSCALL(__NR_unlinkat, (UWord)directory, (UWord)path, 0);
}

void descriptor_keep_directory(const HChar *path)
{
    SizeT length = directory_length(path);
    if (!length || directory_count == DIRECTORIES_MAX || find_directory(&path) != VKI_AT_FDCWD)
        return;
    HChar *directory = VG_(strdup)("jitreg.path", path);
    directory[length] = 0;
    Int fd = descriptor_open(directory, OPEN_PATH_ONLY);
    if (fd < 0) {
        VG_(free)(directory);
        return;
    }
    directories[directory_count].path = directory;
    directories[directory_count++].fd = fd;
}
