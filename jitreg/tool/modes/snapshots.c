/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The recordings of a mode that keeps its data in memory. */
#include "jitreg/tool/modes/snapshots.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/record/recorder.h"
#include "jitreg/tool/record/thread_names.h"
#include "jitreg/tool/symbols/functions.h"

/* So many of the latest snapshots get the names that arrive after them. */
enum {
    REMEMBERED = 256
};

typedef struct {
    Recording recording;
    ULong late_names;
} Taken;

static const SnapshotSource *source;
static Output *own;
static Bool is_first_program;
static RecordingPosition before_ending;
static ULong ids_at_start;
static Taken taken[REMEMBERED];

static void forget(Taken *snapshot)
{
    file_release(&snapshot->recording.file);
    *snapshot = (Taken){0};
}

Bool snapshots_begin(Output *output, const SnapshotSource *given)
{
    source = given;
    own = output;
    is_first_program = !output->recording.position.sequence;
    ids_at_start = output->ids;
    for (size_t i = 0; i < REMEMBERED; i++)
        forget(&taken[i]);
    Bool has_begun = recording_begin(&output->recording, source->list_frames, False);
    recording_suspend();
    return has_begun;
}

static void write_contents(JrEnd reason, ULong detail)
{
    thread_names_write_all();
    source->write();
    recording_end(reason, detail);
}

static Bool write_snapshot(Recording *recording, const HChar *label)
{
    Int error = output_claim_numbered(own, &own->recording.file, own->snapshots, &recording->file);
    if (!file_succeeded(&recording->file, error) ||
        !recording_begin(recording, source->list_frames, False))
        return False;
    if (label[0])
        recording_info("label", label);
    write_contents(JR_END_SNAPSHOT, own->snapshots);
    return recording->position.chunks.state == CHUNKS_WHOLE;
}

Bool snapshots_take(const HChar *given_label)
{
    if (!own || !own->recording.file.is_open)
        return False;
    HChar *label = VG_(strdup)("jitreg.label", given_label);
    VG_(jit_poll)();
    recorder_flush();
    Taken *snapshot = &taken[++own->snapshots % REMEMBERED];
    forget(snapshot);
    snapshot->late_names = functions_late_names();
    bool was_running = clock_hold();
    Bool written = write_snapshot(&snapshot->recording, label);
    file_close(&snapshot->recording.file);
    if (was_running)
        clock_release();
    recording_announce(&snapshot->recording, "a snapshot");
    VG_(free)(label);
    return written;
}

/* The user may have removed or changed the file meanwhile. */
static void add_late_names(Taken *snapshot)
{
    Recording *recording = &snapshot->recording;
    if (!recording->position.chunks.end || snapshot->late_names == functions_late_names() ||
        file_reopen(&recording->file))
        return;
    snapshot->late_names = functions_late_names();
    recording_resume(recording, source->list_frames, False);
    functions_write_all();
    recording_suspend();
    file_close(&recording->file);
}

/* A file that was removed or emptied while it held so little can be made again. After an exec its
 * chunks keep their numbers, which shows that the earlier programs' are lost. */
static Bool begin_again(Output *output)
{
    Recording *recording = &output->recording;
    HChar *path = VG_(strdup)("jitreg.path", recording->file.path);
    file_release(&recording->file);
    recording->position.chunks = (Chunks){0};
    recording->position.sequence = is_first_program ? 0 : recording->position.sequence;
    before_ending = recording->position;
    return file_succeeded(&recording->file,
                          file_claim_unused(&recording->file, path, output->run_start)) &&
           recording_begin(recording, source->list_frames, False);
}

void snapshots_end(Output *output, JrEnd reason, ULong detail)
{
    for (size_t i = 0; i < REMEMBERED; i++)
        add_late_names(&taken[i]);
    before_ending = output->recording.position;
    if (output->recording.file.is_open && !file_check(&output->recording.file))
        recording_resume(&output->recording, source->list_frames, False);
    else if (!begin_again(output))
        return;
    write_contents(reason, detail);
}

/* The mode still holds all that it wrote, so the next ending takes its place. */
void snapshots_resume(Output *output)
{
    recording_rewind(&output->recording, before_ending);
    output->ids = ids_at_start;
    if (!before_ending.chunks.end && output->recording.file.is_open) {
        recording_begin(&output->recording, source->list_frames, False);
        recording_suspend();
    }
}
