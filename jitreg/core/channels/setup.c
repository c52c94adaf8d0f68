/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The core's part in `jitreg run` and `jitreg record`. */
#include "jitreg/core/channels/setup.h"

#include "pub_core_vki.h"

#include "pub_core_clientstate.h"
#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_libcproc.h"
#include "pub_core_mallocfree.h"
#include "pub_core_options.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/glob.h"
#include "jitreg/core/host/file.h"

enum {
    SETUP_GLOB_MAX = 64,
    SETUP_PID_DIGITS = 10
};

static bool setup_has_launcher;
static const HChar *setup_globs[16];
static UInt setup_glob_count;

bool jr_setup_option(const HChar *arg)
{
    const HChar *value = NULL;
    if (VG_STR_CLO(arg, "--jit-launcher", value)) {
        VG_(name_of_launcher) = VG_(strdup)("jitreg.launcher", value);
        setup_has_launcher = true;
    } else if (VG_STR_CLO(arg, "--jit-remove", value)) {
        if (setup_glob_count == JR_COUNT(setup_globs) || VG_(strlen)(value) >= SETUP_GLOB_MAX ||
            !VG_(strstr)(value, "%p"))
            VG_(fmsg_bad_option)(arg, "Expected at most 16 names, each with %%p and short.\n");
        setup_globs[setup_glob_count++] = value;
    } else {
        return VG_STR_CLO(arg, "--jit-setup", value);
    }
    return true;
}

static bool setup_matches(const HChar *glob, const HChar *name)
{
    HChar expanded[SETUP_GLOB_MAX + SETUP_PID_DIGITS];
    const HChar *pid = VG_(strstr)(glob, "%p");
    jr_copy(expanded, glob, pid - glob);
    VG_(sprintf)(expanded + (pid - glob), "%d%s", VG_(getpid)(), pid + 2);
    return jr_glob_match(expanded, name);
}

void jr_setup_opened(Int fd)
{
    struct vg_stat status;
    const HChar *path = NULL;
    if (!setup_glob_count || !jr_file_is_regular(fd, &status) || status.size != 0 ||
        !VG_(resolve_filename)(fd, &path))
        return;
    for (UInt i = 0; i < setup_glob_count; i++) {
        if (setup_matches(setup_globs[i], VG_(basename)(path)) && jr_file_is_at(path, &status))
            VG_(unlink)(path);
    }
}

static bool setup_has_other_word_size(const HChar *path)
{
    enum {
        CLASS = 4 /* the place in an ELF header of the word size, in units of 4 bytes */
    };
    UChar start[CLASS + 1] = {0};
    struct vg_stat status;
    if (sr_isError(VG_(stat)(path, &status)) || !VKI_S_ISREG(status.mode))
        return false;
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0);
    if (fd < 0)
        return false;
    VG_(read)(fd, start, sizeof start);
    VG_(close)(fd);
    return jr_equal(start, "\177ELF", CLASS) && start[CLASS] != sizeof(Addr) / 4;
}

Bool VG_(jit_leaves_child_alone)(const HChar *path)
{
    Bool is_privileged = False;
    if (!setup_has_launcher)
        return False;
    VG_(check_executable)(&is_privileged, path, False);
    return is_privileged || setup_has_other_word_size(path);
}
