/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The --jit options, which every tool has, and the wiring. Only this file knows all the parts. */
#include "jitreg/core/pub_core_jit.h"

#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_options.h"

#include "jitreg/core/host/care.h"
#include "jitreg/core/host/needs.h"
#include "jitreg/core/host/platform.h"
#include "jitreg/core/names/channel.h"
#include "jitreg/core/names/closing.h"
#include "jitreg/core/names/late_frames.h"
#include "jitreg/core/names/lookup.h"
#include "jitreg/core/names/unnamed.h"

/* Each patch that brings a part defines its macro here, so Valgrind builds after any of them. */
#include "pub_core_jit_parts.h"

#ifdef JIT_WITH_CHANNELS
#include "jitreg/core/channels/setup.h"
#endif
#ifdef JIT_WITH_EPOCHS
#include "jitreg/core/names/epochs.h"
#endif
#ifdef JIT_WITH_UNWINDING
#include "jitreg/core/channels/tables/dump_tables.h"
#include "jitreg/core/channels/tables/frame_hooks.h"
#include "jitreg/core/channels/tables/gdb_tables.h"
#include "jitreg/core/channels/tables/table_requests.h"
#include "jitreg/core/unwind/code_inlines.h"
#include "jitreg/core/unwind/code_tables.h"
#endif
#ifdef JIT_WITH_CALLS
#include "jitreg/core/unwind/onset.h"
#include "jitreg/core/unwind/tracked.h"
#endif
#ifdef JIT_WITH_TRACER
#include "jitreg/core/adapters/changes.h"
#endif
#ifdef JIT_WITH_CACHE
#include "jitreg/core/cache/cache.h"
#endif
#ifdef JIT_WITH_CHECKS
#include "jitreg/core/checks/checks.h"
#endif

/* ---- Wiring ---- */

/* A channel needs no header: its description is all that it shows to the rest of the core. */
#define START_CHANNEL(description)                                                                 \
    do {                                                                                           \
        extern JrChannel description;                                                              \
        jr_channels_add(&(description));                                                           \
    } while (0)

/* Channels are numbered and listeners are told in this order. Options need the channels, but there
 * may be no option, so each way in calls this first. */
static void start_wire(void)
{
    static bool is_wired;
    if (is_wired)
        return;
    is_wired = true;

    START_CHANNEL(jr_requests_channel);
#ifdef JIT_WITH_CHANNELS
    START_CHANNEL(jr_perf_map_channel);
    START_CHANNEL(jr_jitdump_channel);
    START_CHANNEL(jr_gdb_channel);
#endif

#ifdef JIT_WITH_EPOCHS
    jr_epochs_start();
#endif
#ifdef JIT_WITH_CALLS
    jr_tracked_start();
#endif
#ifdef JIT_WITH_UNWINDING
    jr_code_tables_start();
    jr_table_requests_start();
    jr_dump_tables_start();
    jr_gdb_tables_start();
    jr_frame_hooks_start();
#endif
    jr_unnamed_start();
#ifdef JIT_WITH_TRACER
    jr_changes_start();
#endif
}

void VG_(jit_start)(void)
{
    start_wire();
    bool needs_stacks = !jr_tool_needs().has_shadow_stack;
#ifdef JIT_WITH_CHECKS
    jr_checks_start();
    needs_stacks |= jr_checks_are_on();
#endif
    jr_channels_start();
#ifdef JIT_WITH_CALLS
    jr_onset_start(needs_stacks);
#else
    (void)needs_stacks;
#endif
#ifdef JIT_WITH_CACHE
    jr_cache_start();
#endif
}

void VG_(jit_finish)(void)
{
    jr_channels_finish();
#ifdef JIT_WITH_CHANNELS
    jr_late_frames_print();
#endif
    jr_closing_print();
#ifdef JIT_WITH_CACHE
    jr_cache_finish();
#endif
}

/* ---- Options ---- */

#ifdef JIT_WITH_CARE
static void option_set_jit(const HChar *arg, const HChar *value)
{
    bool is_no = VG_STREQ(value, "no");
    bool is_yes = VG_STREQ(value, "yes");
    if (!is_no && !is_yes && !VG_STREQ(value, "auto"))
        VG_(fmsg_bad_option)(arg, "Expected auto, yes or no.\n");
    jr_care_take_all();
    if (is_no)
        jr_care_leave_out(JR_CARE_ALL);
#ifdef JIT_WITH_CALLS
    if (is_no)
        jr_onset_choose(JR_ONSET_NEVER);
    else if (is_yes && !jr_tool_needs().has_shadow_stack)
        jr_onset_choose(JR_ONSET_AT_ONCE);
    else
        jr_onset_choose(JR_ONSET_WHEN_NEEDED);
#endif
#ifdef JIT_WITH_CHECKS
    jr_checks_only_on_request(is_no);
#endif
}
#endif

#ifdef JIT_WITH_CALLS
static void option_set_unwind(const HChar *arg, const HChar *value)
{
    bool tracks = VG_STREQ(value, "calls");
    if (!tracks && !VG_STREQ(value, "info"))
        VG_(fmsg_bad_option)(arg, "Expected info or calls.\n");
    if (tracks && !JR_CAN_UNWIND)
        VG_(fmsg_bad_option)(arg, "Calls are tracked only on amd64 and arm64 Linux.\n");
    jr_onset_choose(tracks ? JR_ONSET_AT_ONCE : JR_ONSET_NEVER);
}
#endif

static bool option_is(const HChar *arg, const HChar *prefix)
{
    return VG_STREQN(VG_(strlen)(prefix), arg, prefix);
}

void VG_(jit_observe_option)(const HChar *arg)
{
    if (VG_(Clo_Mode)() != cloP)
        return;
#ifdef JIT_WITH_UNWINDING
    jr_code_inlines_observe_option(arg);
#endif
    if (option_is(arg, "--smc-check="))
        jr_care_leave_out(JR_CARE_CHECK_CODE);
    if (option_is(arg, "--px-default=") || option_is(arg, "--vex-iropt-register-updates=") ||
        VG_STREQ(arg, "--precise-faults=no"))
        jr_care_leave_out(JR_CARE_REGISTERS);
}

static void option_set_sources(const HChar *arg, const HChar *list)
{
    if (jr_channels_choose(list))
        return;
    UInt count = VG_(jit_source_count)();
    SizeT size = VG_(strlen)(jr_channels_names()) + count * sizeof " and";
    HChar *names = jr_alloc(&jr_core_allocator, size, 1);
    HChar *end = names + VG_(sprintf)(names, "%s", VG_(jit_source_name)(0));
    for (UInt i = 1; i < count; i++)
        end += VG_(sprintf)(end, "%s %s", i + 1 < count ? "," : " and", VG_(jit_source_name)(i));
    VG_(fmsg_bad_option)(arg, "Expected all, none, or a comma-separated list from %s.\n", names);
}

Bool VG_(jit_process_option)(const HChar *arg)
{
    const HChar *value = NULL;
    Bool yes = False;
    start_wire();
    if (VG_STR_CLO(arg, "--jit-sources", value))
        option_set_sources(arg, value);
    else if (VG_BOOL_CLO(arg, "--jit-over-elf", yes))
        jr_lookup_prefer_to_elf(yes);
#ifdef JIT_WITH_CALLS
    else if (VG_STR_CLO(arg, "--jit-unwind", value))
        option_set_unwind(arg, value);
    else if (VG_BOOL_CLO(arg, "--jit-private-stacks", yes))
        VG_(jit_has_private_stacks) = yes;
#endif
#ifdef JIT_WITH_CARE
    else if (VG_STR_CLO(arg, "--jit", value))
        option_set_jit(arg, value);
#endif
#ifdef JIT_WITH_CHANNELS
    else if (jr_setup_option(arg))
        return True;
#endif
#ifdef JIT_WITH_CACHE
    else if (jr_cache_option(arg))
        return True;
#endif
#ifdef JIT_WITH_CHECKS
    else if (jr_checks_option(arg))
        return True;
#endif
    else
        return jr_channels_option(arg);
    return True;
}

void VG_(jit_print_usage)(void)
{
    static const HChar before_channels[] =
        "  user options for programs that generate code:\n"
#ifdef JIT_WITH_CARE
        "    --jit=auto|yes|no         do all that JIT runtimes need to run correctly;\n"
        "                              auto waits until generated code runs [auto]\n"
#endif
        "    --jit-sources=all|none|LIST  where names for generated code come from: a list\n"
        "                              from %s [all]\n"
#ifdef JIT_WITH_CALLS
        "    --jit-unwind=info|calls   calls also tracks calls, to unwind through code\n"
        "                              that has no unwind data [as --jit says]\n"
#endif
        "";
    static const HChar after_channels[] =
        "    --jit-over-elf=no|yes     prefer such names to ELF symbols [no]\n"
#ifdef JIT_WITH_CALLS
        "    --jit-private-stacks=no|yes  stacks that generated code switches to are\n"
        "                              ordinary memory, as Erlang's are [no]\n"
#endif
#ifdef JIT_WITH_CACHE
        JR_CACHE_USAGE
#endif
#ifdef JIT_WITH_CHECKS
            JR_CHECKS_USAGE
#endif
        "\n";
    start_wire();
    VG_(printf)(before_channels, jr_channels_names());
    for (UInt i = 0; jr_channels_at(i); i++) {
        if (jr_channels_at(i)->usage)
            VG_(printf)("%s", jr_channels_at(i)->usage);
    }
    VG_(printf)("%s", after_channels);
}
