/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is said at exit: names that came too late for a report, and why code stayed unnamed. */
#include "jitreg/core/follow.h"

#include "pub_core_debuginfo.h"
#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_options.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/glob.h"

enum {
    /* Most runtimes leave a few stubs out of their lists, and no flag would help with those. */
    CLOSING_BLOCKS_PER_UNNAMED = 100
};

/* The first row that matches a loaded object wins, so libraries that anyone may link come last. */
static const struct {
    const HChar *object;
    const HChar *advice;
} closing_runtimes[] = {
    {"libjvm.so", "Run java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit."},
    {"node", "Run node with --perf-basic-prof."},
    {"libnode.so*", "Run node with --perf-basic-prof."},
    {"mono*", "Run mono with --jitmap."},
    {"libmono*", "Run mono with --jitmap."},
    {"opcache.so", "Run php with -d opcache.jit_debug=0x10."},
    {"beam*.smp", "Run erl with +JPperf true."},
    {"ruby*", "Run ruby with --yjit-perf."},
    {"libruby*", "Run ruby with --yjit-perf."},
    {"luajit*", "LuaJIT publishes names only if it was built with LUAJIT_USE_PERFTOOLS."},
    {"libluajit*", "LuaJIT publishes names only if it was built with LUAJIT_USE_PERFTOOLS."},
    {"libpypy*", "PyPy has no flag that publishes names."},
    {"python3*", "Run python with -X perf."},
    {"libpython3*", "Run python with -X perf."},
    {"libLLVM*", "Have the program register LLVM's GDB or perf event listener."},
};

static const HChar *closing_advice(void)
{
    for (const JrFollower *file = jr_core_files(); file; file = file->next) {
        if (file->tally.names && !file->pattern)
            return "The runtime does publish names, but gave none for that code.";
    }
    for (SizeT i = 0; i < JR_COUNT(closing_runtimes); i++) {
        for (const DebugInfo *di = VG_(next_DebugInfo)(NULL); di; di = VG_(next_DebugInfo)(di)) {
            if (jr_glob_match(closing_runtimes[i].object,
                              VG_(basename)(VG_(DebugInfo_get_filename)(di))))
                return closing_runtimes[i].advice;
        }
    }
    return "Turn on the runtime's perf map or jitdump, or use <valgrind/jitreg.h>.";
}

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
