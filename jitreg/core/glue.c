/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The descriptions and listeners that the channels and the unwinder have yet to take over. */
#include "jitreg/core/glue.h"

#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_options.h"

#include "jitreg/core/channels/follow.h"
#include "jitreg/core/channels/gdb_hook.h"
#include "jitreg/core/names/lookup.h"
#include "jitreg/core/unwind/tables.h"

Bool VG_(jit_tracks_calls);
Bool VG_(jit_has_private_stacks);

JrChannel jr_requests_channel = {.name = "requests", .title = "client requests"};

static const HChar *glue_absence(const JrFollower *file)
{
    if (!file->exists)
        return "it does not exist";
    return file->stale_end && !file->tally.bytes ? "it was left by an earlier program" : NULL;
}

static void glue_files(JrInputVisitor *visit, void *context)
{
    for (const JrFollower *file = jr_core_files(); file; file = file->next)
        visit(&(JrInput){.title = file->path,
                         .tally = &file->tally,
                         .unit = file->source == JR_SOURCE_JITDUMP ? "offset" : "line",
                         .absence = glue_absence(file),
                         .is_file = true,
                         .is_missing = !file->exists,
                         .is_given = file->pattern != NULL,
                         .is_inherited = file->inherited},
              context);
}

static bool glue_option(const HChar *arg)
{
    const HChar *pattern = NULL;
    if (!VG_STR_CLO(arg, "--jit-symbols", pattern))
        return false;
    jr_core_add_given_file(pattern);
    return true;
}

JrChannel jr_perf_map_channel = {
    .name = "perf-map",
    .advice_if_off = "Leave out --jit-sources, so that a perf map is read.",
    .option = glue_option,
    .usage = "    --jit-symbols=FILE        also read this perf map or jitdump; may be repeated\n",
    .start = jr_core_start_files,
    .poll = jr_core_poll_files,
    .finish = jr_core_finish_files,
    .inputs = glue_files,
};

JrChannel jr_jitdump_channel = {.name = "jitdump"};

static void glue_gdb_listen(const JrEvent *event)
{
    if (event->kind == JR_EVENT_UNMAPPED)
        jr_core_gdb_unmapped(event->start, event->end);
}

static void glue_gdb_inputs(JrInputVisitor *visit, void *context)
{
    const JrTally *tally = jr_core_gdb_tally();
    if (tally->bytes || tally->rejected)
        visit(&(JrInput){.title = "GDB interface", .tally = tally, .unit = "offset"}, context);
}

JrChannel jr_gdb_channel = {
    .name = "gdb",
    .search = jr_hooks_search_debug_files,
    .listener = glue_gdb_listen,
    .inputs = glue_gdb_inputs,
};

static bool glue_find_line(const JitEntry *entry, uint64_t offset, const HChar **filename,
                           const HChar **dirname, UInt *lineno)
{
    JrPosition position;
    if (!jr_lines_find(jr_core_lines(), entry, offset, &position))
        return false;
    if (filename)
        *filename = position.file;
    if (dirname)
        *dirname = position.directory;
    if (lineno)
        *lineno = position.line;
    return true;
}

static void glue_release_lines(void *lines)
{
    jr_lines_release(jr_core_lines(), lines);
}

static void glue_unwind_listen(const JrEvent *event)
{
    if (event->kind == JR_EVENT_CHANGED) {
        jr_unwind_follow(jr_core_unwind(), event->change);
    } else if (event->kind == JR_EVENT_CLEARED) {
        jr_unwind_unmap(jr_core_unwind(), event->start, event->end);
    } else if (event->kind == JR_EVENT_MOVING) {
        JrTables tables = jr_core_tables("a move");
        jr_tables_prepare_move(&tables, event->entry);
    } else if (event->kind == JR_EVENT_UNMAPPING) {
        jr_core_calls_unmap(event->start, event->end, event->had_code);
    }
}

void jr_glue_start_unwinding(void)
{
    jr_lookup_use_lines(glue_find_line);
    jr_names_release_lines_with(glue_release_lines);
    jr_events_listen(glue_unwind_listen);
}
