/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which files are followed: the process's perf map, the jitdumps it opens, and --jit-symbols. */
#include "jitreg/core/follow.h"

#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_libcproc.h"
#include "pub_core_mallocfree.h"
#include "pub_core_options.h"

#include "jitreg/base/glob.h"

enum {
    FILES_MOST_DUMPS = 64,
    FILES_NAME_SIZE = 32
};

static JrFollower *files;
static JrMap files_by_fd; /* the guest's writable descriptors; some may have been closed since */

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
    file->dump.allocator = &jr_core_allocator;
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
    for (JrFollower *file = files; file; file = file->next) {
        if (file->ours && !file->forked) {
            file->forked = true;
            file->own_lines = file->map;
        }
    }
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
    jr_core_forget_unnamed();
}

void VG_(jit_start)(void)
{
    if (!jr_core_enabled()) {
        files = NULL;
        return;
    }
    files_add_map();
    VG_(atfork)(files_before_fork, NULL, files_in_child);
    for (JrFollower *file = files; file; file = file->next) {
        jr_follow_poll(file);
        jr_intake_pause(file);
    }
}

void VG_(jit_poll)(void)
{
    for (JrFollower *file = files; file; file = file->next)
        jr_follow_poll(file);
}

void jr_core_finish_files(void)
{
    VG_(jit_poll)();
    for (JrFollower *file = files; file; file = file->next)
        jr_intake_finish(file);
}

/* Starts to follow the file behind `fd` if it is a new jitdump, named to match `pattern`. */
static JrFollower *files_add_dump(Int fd, const HChar *pattern)
{
    static Int count;
    const HChar *path = NULL;
    if (!jr_core_source_enabled(JR_SOURCE_JITDUMP) || count == FILES_MOST_DUMPS ||
        !VG_(resolve_filename)(fd, &path) || !jr_glob_match(pattern, VG_(basename)(path)) ||
        files_find(path))
        return NULL;
    count++;
    return files_add(path, JR_SOURCE_JITDUMP);
}

void jr_core_file_opened(Int fd, bool appends)
{
    struct vg_stat status;
    if (!jr_core_enabled() || VG_(fstat)(fd, &status) != 0 || !VKI_S_ISREG(status.mode))
        return;
    HChar name[FILES_NAME_SIZE];
    VG_(sprintf)(name, "jit-%d.dump", VG_(getpid)());
    JrFollower *dump = files_add_dump(fd, name);
    if (dump)
        jr_follow_skip_stale(dump);
    for (JrFollower *file = files; file; file = file->next) {
        jr_follow_poll(file);
        if (!jr_follow_is(file, &status))
            continue;
        file->ours = true;
        file->rewound |= !appends && status.size > 0;
        jr_map_put(&files_by_fd, &jr_core_allocator, fd, (Addr)file);
    }
}

void jr_core_file_announced(Int fd)
{
    JrFollower *dump = files_add_dump(fd, "jit-*.dump");
    if (!dump)
        return;
    jr_follow_poll(dump);
    dump->ours = true;
    jr_map_put(&files_by_fd, &jr_core_allocator, fd, (Addr)dump);
}

static JrFollower *files_behind(Int fd)
{
    return (JrFollower *)(Addr)jr_map_get(&files_by_fd, fd);
}

void jr_core_file_copied(Int fd, Int copy)
{
    if (files_behind(fd))
        jr_map_put(&files_by_fd, &jr_core_allocator, copy, (Addr)files_behind(fd));
}

void jr_core_file_sought(Int fd, Long position)
{
    JrFollower *file = files_behind(fd);
    if (file && position < file->offset)
        file->rewound = true;
}

void jr_core_file_closed(Int fd)
{
    JrFollower *file = (JrFollower *)(Addr)jr_map_remove(&files_by_fd, fd);
    if (!file)
        return;
    jr_follow_poll(file);
    jr_intake_pause(file);
}

void jr_core_file_written(Int fd, const JrWrite *write)
{
    JrFollower *file = files_behind(fd);
    if (!file)
        return;
    if (!jr_follow_written(file, fd, write->position, (Long)write->size)) {
        jr_map_remove(&files_by_fd, fd);
        return;
    }
    if (!write->is_vector) {
        jr_intake_own(file, write->data, write->size);
        return;
    }
    struct vki_iovec part;
    SizeT left = write->size;
    for (Addr at = write->data; left > 0 && jr_core_read_guest(&part, at, sizeof part);
         at += sizeof part) {
        SizeT size = VG_MIN(left, part.iov_len);
        jr_intake_own(file, (Addr)part.iov_base, size);
        left -= size;
    }
}
