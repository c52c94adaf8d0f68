## SPDX-License-Identifier: GPL-2.0-or-later
## Valgrind compiles these through unit.c. Here each is compiled alone, only for our warnings.

noinst_LIBRARIES += libcore-warnings.a
libcore_warnings_a_SOURCES = $(core_sources)
libcore_warnings_a_CPPFLAGS = $(valgrind_cppflags)
libcore_warnings_a_CFLAGS = $(valgrind_cflags)

core_sources =
core_sources += jitreg/core/unwind/calls_code.c
core_sources += jitreg/core/unwind/calls_events.c
core_sources += jitreg/core/unwind/calls_instrument.c
core_sources += jitreg/core/unwind/calls_stack.c
core_sources += jitreg/core/closing.c
core_sources += jitreg/core/demangle.c
core_sources += jitreg/core/dispatch.c
core_sources += jitreg/core/channels/files.c
core_sources += jitreg/core/channels/follow.c
core_sources += jitreg/core/channels/tables/frame_hooks.c
core_sources += jitreg/core/channels/tables/frames.c
core_sources += jitreg/core/channels/gdb_hook.c
core_sources += jitreg/core/channels/gdb_list.c
core_sources += jitreg/core/generated.c
core_sources += jitreg/core/guest.c
core_sources += jitreg/core/channels/intake.c
core_sources += jitreg/core/channels/tables/dump_tables.c
core_sources += jitreg/core/makers.c
core_sources += jitreg/core/monitor.c
core_sources += jitreg/core/options.c
core_sources += jitreg/core/unwind/private_stacks.c
core_sources += jitreg/core/channels/requests.c
core_sources += jitreg/core/stacks.c
core_sources += jitreg/core/state.c
core_sources += jitreg/core/symbol_tables.c
core_sources += jitreg/core/symbols.c
core_sources += jitreg/core/channels/syscalls.c
core_sources += jitreg/core/unwind/tables.c
core_sources += jitreg/core/translations.c
core_sources += jitreg/core/unloading.c
core_sources += jitreg/core/unnamed.c
core_sources += jitreg/core/unwind/unwinding.c
core_sources += jitreg/core/channels/writers.c
