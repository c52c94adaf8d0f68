/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The --jit options, which every tool has. */
#include "jitreg/core/glue.h"

#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_options.h"

static const HChar *const source_names[JR_SOURCE_COUNT] = {
    [JR_SOURCE_REQUESTS] = "requests",
    [JR_SOURCE_PERF_MAP] = "perf-map",
    [JR_SOURCE_JITDUMP] = "jitdump",
    [JR_SOURCE_GDB] = "gdb",
};

/* Bit N stands for JrSource N. */
static UInt option_sources = (1U << JR_SOURCE_COUNT) - 1;

const HChar *VG_(jit_source_name)(JitSource source)
{
    return source_names[source];
}

bool jr_core_source_enabled(JrSource source)
{
    return (option_sources >> source & 1) != 0;
}

bool jr_core_enabled(void)
{
    return option_sources != 0;
}

Bool VG_(jit_tracks_calls);
Bool VG_(jit_has_private_stacks);

static UInt option_care;
static Bool option_over_elf;

Bool VG_(jit_is_over_elf)(void)
{
    return option_over_elf;
}

UInt jr_core_care(void)
{
    return option_care;
}

void VG_(jit_default_to_careful)(void)
{
    option_care = JR_CARE_REGISTERS;
#if defined(VGA_amd64)
    /* Elsewhere a program must announce new code to the processor, and Valgrind hears that. */
    option_care |= JR_CARE_CHECK_CODE;
#endif
}

void VG_(jit_make_atomics_repeatable)(void)
{
#if defined(VGA_arm64)
    VG_(clo_sim_hints) |= SimHint2S(SimHint_fallback_llsc);
#endif
}

static void option_set_jit(Bool yes)
{
    option_care = 0;
    if (yes)
        VG_(jit_default_to_careful)();
    /* That tool has a shadow stack of its own. */
    VG_(jit_tracks_calls) = yes && !VG_STREQ(VG_(clo_toolname), "jitreg");
}

static void option_set_unwind(const HChar *arg, const HChar *value)
{
    VG_(jit_tracks_calls) = VG_STREQ(value, "calls");
    if (!VG_(jit_tracks_calls) &&!VG_STREQ(value, "info"))
        VG_(fmsg_bad_option)(arg, "Expected info or calls.\n");
}

static bool option_is(const HChar *arg, const HChar *prefix)
{
    return VG_STREQN(VG_(strlen)(prefix), arg, prefix);
}

void VG_(jit_observe_option)(const HChar *arg)
{
    if (VG_(Clo_Mode)() != cloP)
        return;
    if (option_is(arg, "--smc-check="))
        option_care &= ~JR_CARE_CHECK_CODE;
    if (option_is(arg, "--px-default=") || option_is(arg, "--vex-iropt-register-updates="))
        option_care &= ~JR_CARE_REGISTERS;
}

static void option_set_sources(const HChar *arg, const HChar *list)
{
    if (!VG_(parse_enum_set)("requests,perf-map,jitdump,gdb", True, list, &option_sources))
        VG_(fmsg_bad_option)(arg, "Expected all, none, or a comma-separated list from "
                                  "requests, perf-map, jitdump and gdb.\n");
}

Bool VG_(jit_process_option)(const HChar *arg)
{
    const HChar *value = NULL;
    Bool yes = False;
    if (VG_STR_CLO(arg, "--jit-sources", value))
        option_set_sources(arg, value);
    else if (VG_STR_CLO(arg, "--jit-unwind", value))
        option_set_unwind(arg, value);
    else if (VG_STR_CLO(arg, "--jit-symbols", value))
        jr_core_add_given_file(value);
    else if (VG_BOOL_CLO(arg, "--jit-over-elf", yes))
        option_over_elf = yes;
    else if (VG_BOOL_CLO(arg, "--jit-private-stacks", yes))
        VG_(jit_has_private_stacks) = yes;
    else if (VG_BOOL_CLO(arg, "--jit", yes))
        option_set_jit(yes);
    else
        return False;
    return True;
}

void VG_(jit_print_usage)(void)
{
    static const HChar usage[] =
        "  user options for programs that generate code:\n"
        "    --jit=no|yes              do all that JIT runtimes need to run correctly;\n"
        "                              later options override it [no]\n"
        "    --jit-sources=all|none|LIST  where names for generated code come from: a list\n"
        "                              from requests,perf-map,jitdump,gdb [all]\n"
        "    --jit-unwind=info|calls   calls also tracks calls, to unwind through code\n"
        "                              that has no unwind data; part of --jit=yes [info]\n"
        "    --jit-symbols=FILE        also read this perf map or jitdump; may be repeated\n"
        "    --jit-over-elf=no|yes     prefer such names to ELF symbols [no]\n"
        "    --jit-private-stacks=no|yes  stacks that generated code switches to are\n"
        "                              ordinary memory, as Erlang's are [no]\n"
        "\n";
    VG_(printf)("%s", usage);
}
