/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which files are followed: the process's perf maps and jitdumps, and --jit-symbols. */
#include "jitreg/core/channels/files.h"

#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_libcproc.h"
#include "pub_core_mallocfree.h"
#include "pub_core_options.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/glob.h"
#include "jitreg/core/channels/follow.h"
#include "jitreg/core/channels/intake.h"
#include "jitreg/core/channels/writers.h"
#include "jitreg/core/host/file.h"
#include "jitreg/core/names/channel.h"
#include "jitreg/core/pub_core_jit.h"

enum {
    FILES_MOST_FOUND = 64,
    FILES_NAME_SIZE = 32
};

static JrFollower *files;

static bool files_are_wanted(JrFileFormat format)
{
    const JrChannel *channel =
        format == JR_FILE_JITDUMP ? &jr_jitdump_channel : &jr_perf_map_channel;
    return format != JR_FILE_UNKNOWN && jr_channels_is_on(channel->source);
}

static JrFollower *files_add(const HChar *path, JrFileFormat format)
{
    JrFollower **last = &files;
    while (*last)
        last = &(*last)->next;
    return *last = jr_follow_new(path, format);
}

static JrFollower *files_find(const HChar *path)
{
    JrFollower *file = files;
    while (file && !VG_STREQ(file->intake.path, path))
        file = file->next;
    return file;
}

/* A bad pattern ends the run with a message. */
static void files_add_given(const HChar *pattern)
{
    HChar *path = VG_(expand_file_name)("--jit-symbols", pattern);
    if (!files_find(path))
        files_add(path, JR_FILE_UNKNOWN)->intake.pattern = pattern;
    VG_(free)(path);
}

/* Runs before the process's first instruction, so any map that is there is not its own. */
static void files_add_map(void)
{
    HChar path[FILES_NAME_SIZE];
    VG_(sprintf)(path, "/tmp/perf-%d.map", VG_(getpid)());
    if (files_are_wanted(JR_FILE_PERF_MAP) && !files_find(path))
        jr_follow_skip_stale(files_add(path, JR_FILE_PERF_MAP));
}

static void files_before_fork(ThreadId tid)
{
    (void)tid;
    VG_(jit_poll)();
    for (JrFollower *file = files; file; file = file->next)
        file->intake.forked |= file->ours;
}

static void files_in_child(ThreadId tid)
{
    (void)tid;
    for (JrFollower *file = files; file; file = file->next) {
        if (file->intake.pattern && !VG_(strstr)(file->intake.pattern, "%p"))
            continue;
        file->intake.inherited = file->intake.forked = true;
    }
    for (JrFollower *file = files; file; file = file->next) {
        if (file->intake.pattern && file->intake.inherited)
            files_add_given(file->intake.pattern);
    }
    files_add_map();
    jr_writers_forked();
}

static void files_start(void)
{
    jr_intake_set_sources(jr_perf_map_channel.source, jr_jitdump_channel.source);
    files_add_map();
    VG_(atfork)(files_before_fork, NULL, files_in_child);
    for (JrFollower *file = files; file; file = file->next) {
        jr_follow_poll(file);
        jr_intake_pause(&file->stream);
    }
}

static void files_poll(void)
{
    for (JrFollower *file = files; file; file = file->next)
        jr_follow_poll(file);
}

static void files_finish(void)
{
    for (JrFollower *file = files; file; file = file->next)
        jr_intake_finish(&file->stream);
    jr_writers_finish();
}

/* What a file of this name holds for this process, or JR_FILE_UNKNOWN. */
static JrFileFormat files_format_by_name(const HChar *name)
{
    static const struct {
        const HChar *before_pid, *after_pid;
        JrFileFormat format;
    } forms[] = {
        {"perf-", ".map", JR_FILE_PERF_MAP},
        {"jit-", ".dump", JR_FILE_JITDUMP},
        /* JavaScriptCore puts a thread's id first, and in /tmp a random suffix last. */
        {"jit-*-", ".dump", JR_FILE_JITDUMP},
        {"jit-*-", "-??????", JR_FILE_JITDUMP},
    };
    for (SizeT i = 0; i < JR_COUNT(forms); i++) {
        HChar pattern[FILES_NAME_SIZE];
        VG_(sprintf)(pattern, "%s%d%s", forms[i].before_pid, VG_(getpid)(), forms[i].after_pid);
        if (jr_glob_match(pattern, name))
            return forms[i].format;
    }
    return JR_FILE_UNKNOWN;
}

/* The follower whose path leads to the file with this status, by whatever links. */
static JrFollower *files_leading_to(const struct vg_stat *status)
{
    for (JrFollower *file = files; file; file = file->next) {
        if (jr_follow_is(file, status) && file->fd >= 0)
            return file;
        if (jr_file_is_at(file->intake.path, status))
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
    JrFileFormat format = files_format_by_name(VG_(basename)(path));
    if (is_announced && jr_glob_match("jit-*.dump", VG_(basename)(path)))
        format = JR_FILE_JITDUMP;
    if (!files_are_wanted(format) || files_find(path))
        return NULL;
    count++;
    return files_add(path, format);
}

static bool files_is_regular(Int fd, struct vg_stat *status)
{
    return jr_channels_are_on() && jr_file_is_regular(fd, status);
}

void jr_files_opened(Int fd, bool appends)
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

void jr_files_announced(Int fd)
{
    struct vg_stat status;
    if (!files_is_regular(fd, &status) || files_leading_to(&status))
        return;
    JrFollower *file = files_add_found(fd, true);
    if (file)
        jr_writers_add(file, fd, &status, true);
}

static const HChar *files_absence(const JrFollower *file)
{
    if (!file->exists)
        return "it does not exist";
    return file->stale_end && !file->intake.tally.bytes ? "it was left by an earlier program"
                                                        : NULL;
}

static void files_inputs(JrInputVisitor *visit, void *context)
{
    for (const JrFollower *file = files; file; file = file->next)
        visit(&(JrInput){.title = file->intake.path,
                         .tally = &file->intake.tally,
                         .unit = file->intake.format == JR_FILE_JITDUMP ? "offset" : "line",
                         .absence = files_absence(file),
                         .is_file = true,
                         .is_missing = !file->exists,
                         .is_given = file->intake.pattern != NULL,
                         .is_inherited = file->intake.inherited},
              context);
}

static bool files_option(const HChar *arg)
{
    const HChar *pattern = NULL;
    if (!VG_STR_CLO(arg, "--jit-symbols", pattern))
        return false;
    files_add_given(pattern);
    return true;
}

JrChannel jr_perf_map_channel = {
    .name = "perf-map",
    .advice_if_off = "Leave out --jit-sources, so that a perf map is read.",
    .option = files_option,
    .usage = "    --jit-symbols=FILE        also read this perf map or jitdump; may be repeated\n",
    .start = files_start,
    .poll = files_poll,
    .finish = files_finish,
    .inputs = files_inputs,
};

JrChannel jr_jitdump_channel = {.name = "jitdump"};
