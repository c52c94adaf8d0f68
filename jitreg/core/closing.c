/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is said at exit: names that came too late for a report, and why code stayed unnamed. */
#include "jitreg/core/channels/follow.h"

#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_options.h"

#include "jitreg/core/makers.h"

enum {
    /* Most runtimes leave a few stubs out of their lists, and no flag would help with those. */
    CLOSING_BLOCKS_PER_UNNAMED = 100
};

static const HChar *closing_path(const JrFollower *file)
{
    static HChar escaped[JR_ESCAPED_MAX];
    jr_text_escape(escaped, file->path,
                   jr_text_cut(file->path, VG_(strlen)(file->path), JR_NAME_MAX));
    return escaped;
}

static void closing_print_tally(const HChar *subject, const JrTally *tally, const HChar *unit)
{
    VG_(umsg)("  %s: %'llu read, %'llu rejected\n", subject, tally->names, tally->rejected);
    if (tally->rejected && tally->first_position)
        VG_(umsg)("    first at %s %llu: %s\n", unit, tally->first_position, tally->first_cause);
    else if (tally->rejected)
        VG_(umsg)("    first: %s\n", tally->first_cause);
}

static const HChar *closing_refusal(const JrFollower *file)
{
    if (file->tally.refusal)
        return file->tally.refusal;
    if (!file->exists)
        return "it does not exist";
    return file->stale_end && !file->tally.bytes ? "it was left by an earlier program" : NULL;
}

static void closing_print_file(const JrFollower *file)
{
    if (closing_refusal(file))
        VG_(umsg)("  %s: not read: %s\n", closing_path(file), closing_refusal(file));
    if (!closing_refusal(file) || file->tally.bytes)
        closing_print_tally(closing_path(file), &file->tally,
                            file->source == JR_SOURCE_JITDUMP ? "offset" : "line");
}

/* A flag helps only a runtime that publishes nothing so far. */
static const HChar *closing_advice(void)
{
    bool has_names = false;
    bool has_trouble = jr_core_gdb_tally()->rejected != 0;
    for (const JrFollower *file = jr_core_files(); file; file = file->next) {
        has_names |= file->tally.names && !file->pattern;
        has_trouble |= !file->pattern && (file->tally.rejected || file->tally.refusal);
    }
    if (has_trouble && !has_names)
        return "The runtime does publish names, but they could not be used; see above.";
    if (has_names)
        return "The runtime does publish names, but gave none for that code.";
    return jr_makers_advice();
}

static void closing_print_note(JrBlockCounts blocks)
{
    VG_(umsg)("Generated code ran without a name: %'llu of %'llu blocks. Sources of names:\n",
              blocks.unnamed, blocks.all);
    for (const JrFollower *file = jr_core_files(); file; file = file->next) {
        if (!file->inherited || file->tally.bytes)
            closing_print_file(file);
    }
    if (jr_core_gdb_tally()->bytes || jr_core_gdb_tally()->rejected)
        closing_print_tally("GDB interface", jr_core_gdb_tally(), "offset");
    if (VG_(jit_source_entries)(JitSourceRequests))
        VG_(umsg)("  client requests: %'llu read\n", VG_(jit_source_entries)(JitSourceRequests));
    for (JitSource source = 0; source < JitSourceCount; source++) {
        if (!jr_core_source_enabled((JrSource)source))
            VG_(umsg)("  %s: turned off by --jit-sources\n", VG_(jit_source_name)(source));
    }
    if (!jr_core_source_enabled(JR_SOURCE_PERF_MAP))
        VG_(umsg)("Leave out --jit-sources, so that a perf map is read.\n");
    VG_(umsg)("%s\n", closing_advice());
    VG_(umsg)("\n");
}

/* The user asked for these files, so their failure is told even under -q. */
static void closing_warn_of_given_files(void)
{
    for (const JrFollower *file = jr_core_files(); file; file = file->next) {
        if (!file->pattern || file->inherited || (!closing_refusal(file) && !file->tally.rejected))
            continue;
        VG_(umsg)("Warning: a file given with --jit-symbols has a problem:\n");
        closing_print_file(file);
    }
}

void VG_(jit_finish)(void)
{
    jr_core_finish_files();
    jr_core_print_late_names();
    JrBlockCounts blocks = jr_core_block_counts();
    if (VG_(clo_verbosity) > 0 &&
        !VG_(clo_xml) &&blocks.unnamed * CLOSING_BLOCKS_PER_UNNAMED > blocks.all)
        closing_print_note(blocks);
    else
        closing_warn_of_given_files();
}

void jr_core_print_source_stats(void)
{
    for (const JrFollower *file = jr_core_files(); file; file = file->next) {
        if (file->exists)
            VG_(dmsg)("      jit: %'llu bytes parsed, %'llu rejected in %s\n", file->tally.bytes,
                      file->tally.rejected, closing_path(file));
    }
    JrBlockCounts blocks = jr_core_block_counts();
    VG_(dmsg)("      jit: %'llu blocks of generated code, %'llu unnamed\n", blocks.all,
              blocks.unnamed);
}
