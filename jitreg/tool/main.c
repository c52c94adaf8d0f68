/* SPDX-License-Identifier: GPL-2.0-or-later */
/* valgrind --tool=jitreg: introduces the tool to Valgrind's core, and joins its parts. Each part
 * uses only those below it:
 *
 *   modes/       what becomes of the events
 *   code/        the counts of each instruction, for --mode=code
 *   emitters/    who wrote each byte, for --track-emitters
 *   instrument/  the code that is added to each block, and the helpers that it calls
 *   record/      the process, its threads and stacks, and which frames the mode is shown
 *   symbols/     which function lies at an address
 *   output/      the files
 *   beside this  the clock, the options, the processor, and the way into Valgrind's core */
#include "pub_tool_basics.h"

#include "pub_tool_tooliface.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/instrument/instrument.h"
#include "jitreg/tool/instrument/shortcuts.h"
#include "jitreg/tool/modes/modes.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/record/process.h"
#include "jitreg/tool/record/requests.h"

static Bool parse_option(const HChar *argument)
{
    return modes_parse(argument) || options_parse(argument);
}

static void after_options(void)
{
    const Mode *mode = modes_choose();
    options_finish();
    if (options.clock == JR_CLOCK_INSTR)
        VG_(jit_make_atomics_repeatable)();
    process_start(mode);
    instrument_count_with(mode->instrument);
    instrument_start(mode->quick[options.clock], mode->counter, mode->keeps_return_site);
}

static void before_options(void)
{
    clock_begin_calibration();
    VG_(details_name)("jitreg");
    VG_(details_version)(PACKAGE_VERSION);
    VG_(details_description)("a call tracer for native and JIT-compiled code");
    VG_(details_copyright_author)("Copyright (C) the jitreg authors, and GNU GPL'd.");
    VG_(details_bug_reports_to)("the jitreg project");
    VG_(details_avg_translation_sizeB)(200);
    VG_(jit_needs_tracing_requests)();
    VG_(jit_has_shadow_stack)();
    VG_(basic_tool_funcs)(after_options, instrument_block, process_finish);
    VG_(needs_command_line_options)(parse_option, modes_print_usage, options_print_debug_usage);
    shortcuts_start();
    VG_(needs_client_requests)(requests_handle);
    VG_(needs_syscall_wrapper)(process_before_syscall, process_after_syscall);
}

VG_DETERMINE_INTERFACE_VERSION(before_options)
