/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files of a mode that keeps its data in memory. */
#include "jitreg/tool/snapshots.h"

#include "pub_tool_vki.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/functions.h"
#include "jitreg/tool/recorder.h"

/* So many of the latest snapshots get the names that arrive after them. */
enum {
    REMEMBERED = 256
};

typedef struct {
    FilePosition position;
    ULong late_names;
} Taken;

static const SnapshotSource *source;
static FilePosition *own;
static FilePosition at_start;
static Taken taken[REMEMBERED];

static void forget(Taken *snapshot)
{
    if (snapshot->position.path)
        VG_(free)((void *)(UWord)snapshot->position.path);
    *snapshot = (Taken){0};
}

Bool snapshots_begin(FilePosition *position, const SnapshotSource *given)
{
    source = given;
    own = position;
    at_start = *position;
    for (size_t i = 0; i < REMEMBERED; i++)
        forget(&taken[i]);
    return position->size || file_can_write(position->path);
}

static Bool write_file(FilePosition *position, const HChar *label, JrEnd reason, ULong detail)
{
    bool was_running = clock_hold();
    Bool opened = file_open(position, True, source->list_frames);
    if (opened) {
        if (label[0])
            file_info("label", label);
        source->write();
        file_close(position, reason, detail);
    }
    if (was_running)
        clock_release();
    return opened;
}

Bool snapshots_take(const HChar *given_label)
{
    HChar *label = VG_(strdup)("jitreg.label", given_label);
    VG_(jit_poll)();
    recorder_flush();
    HChar *path = VG_(malloc)("jitreg.path", VG_(strlen)(own->path) + 24);
    VG_(sprintf)(path, "%s.%llu", own->path, ++own->snapshots);
    Taken *snapshot = &taken[own->snapshots % REMEMBERED];
    forget(snapshot);
    *snapshot = (Taken){{.path = path}, functions_late_names()};
    Bool written = write_file(&snapshot->position, label, JR_END_SNAPSHOT, own->snapshots);
    file_announce(&snapshot->position, "a snapshot");
    VG_(free)(label);
    return written;
}

/* The user may have removed or changed the file meanwhile. */
static void add_late_names(Taken *snapshot)
{
    struct vg_stat status;
    if (!snapshot->position.size || snapshot->late_names == functions_late_names() ||
        sr_isError(VG_(stat)(snapshot->position.path, &status)) ||
        (ULong)status.size != snapshot->position.size)
        return;
    snapshot->late_names = functions_late_names();
    if (file_open(&snapshot->position, False, source->list_frames)) {
        functions_write_all();
        file_set_aside(&snapshot->position);
    }
}

void snapshots_end(FilePosition *position, JrEnd reason, ULong detail)
{
    for (size_t i = 0; i < REMEMBERED; i++)
        add_late_names(&taken[i]);
    write_file(position, "", reason, detail);
}

/* The mode still holds all that it wrote, so the next ending takes its place. */
void snapshots_resume(FilePosition *position)
{
    at_start.snapshots = position->snapshots;
    *position = at_start;
}
