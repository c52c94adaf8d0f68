/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which files are followed: the process's perf maps and jitdumps, and --jit-symbols. */
#include "jitreg/core/channels/writers.h"

#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_libcproc.h"
#include "pub_core_mallocfree.h"
#include "pub_core_options.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/glob.h"

enum {
    FILES_MOST_FOUND = 64,
    FILES_NAME_SIZE = 32
};

static JrFollower *files;

const JrFollower *jr_core_files(void)
{
    return files;
}

static JrFollower *files_add(const HChar *path, JrSource source)
{
    JrFollower **last = &files;
    while (*last)
        last = &(*last)->next;
    JrFollower *file = *last = jr_alloc(&jr_core_allocator, 1, sizeof *file);
    file->path = VG_(strdup)("jitreg.path", path);
    file->source = source;
    file->fd = -1;
    jr_intake_start(&file->stream, file, false);
    return file;
}

static JrFollower *files_find(const HChar *path)
{
    JrFollower *file = files;
    while (file && !VG_STREQ(file->path, path))
        file = file->next;
    return file;
}

void jr_core_add_given_file(const HChar *pattern)
{
    HChar *path = VG_(expand_file_name)("--jit-symbols", pattern);
    if (!files_find(path))
        files_add(path, JR_SOURCE_COUNT)->pattern = pattern;
    VG_(free)(path);
}

/* Runs before the process's first instruction, so any map that is there is not its own. */
static void files_add_map(void)
{
    HChar path[FILES_NAME_SIZE];
    VG_(sprintf)(path, "/tmp/perf-%d.map", VG_(getpid)());
    if (jr_core_source_enabled(JR_SOURCE_PERF_MAP) && !files_find(path))
        jr_follow_skip_stale(files_add(path, JR_SOURCE_PERF_MAP));
}

static void files_before_fork(ThreadId tid)
{
    (void)tid;
    VG_(jit_poll)();
    for (JrFollower *file = files; file; file = file->next)
        file->forked |= file->ours;
}

static void files_in_child(ThreadId tid)
{
    (void)tid;
    for (JrFollower *file = files; file; file = file->next) {
        if (file->pattern && !VG_(strstr)(file->pattern, "%p"))
            continue;
        file->inherited = file->forked = true;
    }
    for (JrFollower *file = files; file; file = file->next) {
        if (file->pattern && file->inherited)
            jr_core_add_given_file(file->pattern);
    }
    files_add_map();
    jr_writers_forked();
}

void jr_core_start_files(void)
{
    files_add_map();
    VG_(atfork)(files_before_fork, NULL, files_in_child);
    for (JrFollower *file = files; file; file = file->next) {
        jr_follow_poll(file);
        jr_intake_pause(&file->stream);
    }
}

void jr_core_poll_files(void)
{
    for (JrFollower *file = files; file; file = file->next)
        jr_follow_poll(file);
}

void jr_core_finish_files(void)
{
    for (JrFollower *file = files; file; file = file->next)
        jr_intake_finish(&file->stream);
    jr_writers_finish();
}

/* What a file of this name holds for this process, or JR_SOURCE_COUNT. */
static JrSource files_source_by_name(const HChar *name)
{
    static const struct {
        const HChar *before_pid, *after_pid;
        JrSource source;
    } forms[] = {
        {"perf-", ".map", JR_SOURCE_PERF_MAP},
        {"jit-", ".dump", JR_SOURCE_JITDUMP},
        /* JavaScriptCore puts a thread's id first, and in /tmp a random suffix last. */
        {"jit-*-", ".dump", JR_SOURCE_JITDUMP},
        {"jit-*-", "-??????", JR_SOURCE_JITDUMP},
    };
    for (SizeT i = 0; i < JR_COUNT(forms); i++) {
        HChar pattern[FILES_NAME_SIZE];
        VG_(sprintf)(pattern, "%s%d%s", forms[i].before_pid, VG_(getpid)(), forms[i].after_pid);
        if (jr_glob_match(pattern, name))
            return forms[i].source;
    }
    return JR_SOURCE_COUNT;
}

/* The follower whose path leads to the file with this status, by whatever links. */
static JrFollower *files_leading_to(const struct vg_stat *status)
{
    for (JrFollower *file = files; file; file = file->next) {
        struct vg_stat named;
        if (jr_follow_is(file, status) && file->fd >= 0)
            return file;
        if (!sr_isError(VG_(stat)(file->path, &named)) && named.dev == status->dev &&
            named.ino == status->ino)
            return file;
    }
    return NULL;
}

/* Starts to follow the file behind `fd` if it is new, and its name is that of a map or dump. */
static JrFollower *files_add_found(Int fd, bool is_announced)
{
    static Int count;
    const HChar *path = NULL;
    if (count == FILES_MOST_FOUND || !VG_(resolve_filename)(fd, &path))
        return NULL;
    JrSource source = files_source_by_name(VG_(basename)(path));
    if (is_announced && jr_glob_match("jit-*.dump", VG_(basename)(path)))
        source = JR_SOURCE_JITDUMP;
    if (source == JR_SOURCE_COUNT || !jr_core_source_enabled(source) || files_find(path))
        return NULL;
    count++;
    return files_add(path, source);
}

static bool files_is_regular(Int fd, struct vg_stat *status)
{
    return jr_core_enabled() && VG_(fstat)(fd, status) == 0 && VKI_S_ISREG(status->mode);
}

void jr_core_file_opened(Int fd, bool appends)
{
    struct vg_stat status;
    if (!files_is_regular(fd, &status))
        return;
    JrFollower *file = files_leading_to(&status);
    if (!file && (file = files_add_found(fd, false)))
        jr_follow_skip_stale(file);
    if (file)
        jr_writers_add(file, fd, &status, appends);
}

void jr_core_file_announced(Int fd)
{
    struct vg_stat status;
    if (!files_is_regular(fd, &status) || files_leading_to(&status))
        return;
    JrFollower *file = files_add_found(fd, true);
    if (file)
        jr_writers_add(file, fd, &status, true);
}
