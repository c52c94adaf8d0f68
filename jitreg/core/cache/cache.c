/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/core/cache/cache.h"

#include "pub_core_vki.h"

#include "pub_core_libcbase.h"
#include "pub_core_libcfile.h"
#include "pub_core_libcprint.h"
#include "pub_core_libcproc.h"
#include "pub_core_options.h"

#include "jitreg/base/quantity.h"
#include "jitreg/core/cache/directory.h"
#include "jitreg/core/cache/identity.h"
#include "jitreg/core/cache/reuse.h"
#include "jitreg/core/host/needs.h"
#include "jitreg/core/pub_core_jit.h"

/* From m_gdbserver/server.h, which clashes with the other headers. */
Bool remote_connected(void);

static const HChar *path_option;
static JrDirectory directory = {.size_limit = 2ULL << 30};
static JrReuse reuse;
static bool is_forked;

Bool jr_cache_option(const HChar *arg)
{
    const HChar *size = NULL;
    Bool yes = False;
    if (VG_STR_CLO(arg, "--translation-cache-size", size)) {
        if (!jr_parse_size(size, &directory.size_limit) || directory.size_limit < 1 << 20)
            VG_(fmsg_bad_option)(arg, "Expected a size of at least 1M.\n");
    } else if (VG_BOOL_CLO(arg, "--translation-cache-check", yes)) {
        reuse.compares = yes;
    } else {
        return VG_STR_CLO(arg, "--translation-cache", path_option);
    }
    return True;
}

static void warn(const HChar *what, const HChar *cause)
{
    VG_(umsg)("Warning: the translation cache %s %s: %s.\n", directory.path, what, cause);
}

static void on_fork(ThreadId tid)
{
    (void)tid;
    is_forked = true;
    jr_directory_stop_writing(&directory);
}

static const HChar *open_store(void)
{
    if (!jr_tool_needs().has_repeatable_translations)
        return "this tool, with these options, cannot reuse translations";
    if (VG_(clo_vgdb) == Vg_VgdbFull)
        return "--vgdb=full changes translations during the run";
    if (!jr_identity_of_run(&directory.identity))
        return "the tool's executable cannot be read";
    const HChar *refusal = jr_directory_open(&directory);
    if (refusal)
        return refusal;
    reuse.identity = directory.identity;
    reuse.store = jr_store_open(&jr_core_allocator, jr_directory_files(&directory),
                                directory.identity, directory.old_size, directory.size_limit);
    VG_(atfork)(NULL, NULL, on_fork);
    return NULL;
}

void jr_cache_start(void)
{
    if (!path_option || !*path_option)
        return;
    directory.path = VG_(expand_file_name)("--translation-cache", path_option);
    const HChar *refusal = open_store();
    if (refusal)
        warn("is not used", refusal);
}

VexTranslateResult VG_(jit_translate)(VexTranslateArgs *arguments)
{
    /* A debugger changes what blocks are given, and tracing prints while it translates. */
    static bool has_met_debugger;
    has_met_debugger =
        has_met_debugger || (reuse.store && (remote_connected() || VG_(clo_vgdb) == Vg_VgdbFull));
    if (!reuse.store || has_met_debugger || arguments->traceflags || arguments->addProfInc)
        return LibVEX_Translate(arguments);
    return jr_reuse_or_translate(&reuse, arguments);
}

void jr_cache_finish(void)
{
    if (!reuse.store)
        return;
    JrStoreEnd end = is_forked ? JR_STORE_UNCHANGED : jr_store_finish(reuse.store);
    const HChar *failure = end == JR_STORE_FAILED     ? directory.write_failure
                           : end == JR_STORE_COMPLETE ? jr_directory_publish(&directory)
                                                      : NULL;
    if (jr_store_is_damaged(reuse.store) && !is_forked)
        warn("was ignored in part", "its file for this program was damaged or cut short");
    if (failure)
        warn("was not updated", failure);
    if (VG_(clo_stats) || reuse.compares)
        VG_(umsg)("Translation cache: %'llu blocks of files found, %'llu not found.\n",
                  reuse.reused, reuse.translated);
    if (reuse.compares)
        VG_(umsg)("Of those found, %'llu differed from a new translation.\n", reuse.different);
    jr_store_close(reuse.store);
    reuse.store = NULL;
}
