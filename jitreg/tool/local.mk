## SPDX-License-Identifier: GPL-2.0-or-later
## The tool, linked as Valgrind links its own. It takes jitreg/base from the core.

tool = jitreg-tool
in_place_tool = libexec/valgrind/jitreg-$(platform)

noinst_PROGRAMS += jitreg-tool
jitreg_tool_SOURCES = $(tool_sources) $(stack_sources) $(emitters_sources) $(trace_sources) \
	$(trace_encoder_sources)
jitreg_tool_CPPFLAGS = $(valgrind_cppflags)
jitreg_tool_CFLAGS = $(valgrind_cflags)
jitreg_tool_LDADD = $(valgrind_libraries) -lgcc $(valgrind_libgcc_support)
jitreg_tool_DEPENDENCIES = $(valgrind_libraries)
jitreg_tool_LINK = valgrind/coregrind/link_tool_exe_linux 0x58000000 $(CC) $(CFLAGS) \
	-static -nodefaultlibs -nostartfiles -u _start -o $@

$(in_place_tool): | $(tool)
	$(AM_V_at)ln -sf ../../$(tool) $@

man1_MANS += docs/valgrind-jitreg.1

tool_sources =
tool_sources += jitreg/tool/clock.c
tool_sources += jitreg/tool/code/bodies.c
tool_sources += jitreg/tool/code/counters.c
tool_sources += jitreg/tool/code/edges.c
tool_sources += jitreg/tool/code/habits.c
tool_sources += jitreg/tool/code/instructions.c
tool_sources += jitreg/tool/code/naming.c
tool_sources += jitreg/tool/code/positions.c
tool_sources += jitreg/tool/code/revivals.c
tool_sources += jitreg/tool/code/room.c
tool_sources += jitreg/tool/code/stretches.c
tool_sources += jitreg/tool/code/writer.c
tool_sources += jitreg/tool/core_access.c
tool_sources += jitreg/tool/emitters/contexts.c
tool_sources += jitreg/tool/emitters/mappings.c
tool_sources += jitreg/tool/emitters/records.c
tool_sources += jitreg/tool/emitters/stores.c
tool_sources += jitreg/tool/emitters/tracking.c
tool_sources += jitreg/tool/instrument/asked.c
tool_sources += jitreg/tool/instrument/helpers.c
tool_sources += jitreg/tool/instrument/instrument.c
tool_sources += jitreg/tool/instrument/instrument_calls.c
tool_sources += jitreg/tool/instrument/shortcuts.c
tool_sources += jitreg/tool/main.c
tool_sources += jitreg/tool/modes/bbv.c
tool_sources += jitreg/tool/modes/bbv_blocks.c
tool_sources += jitreg/tool/modes/bbv_vectors.c
tool_sources += jitreg/tool/modes/code.c
tool_sources += jitreg/tool/modes/contexts.c
tool_sources += jitreg/tool/modes/counting.c
tool_sources += jitreg/tool/modes/modes.c
tool_sources += jitreg/tool/modes/profile.c
tool_sources += jitreg/tool/modes/profile_doubts.c
tool_sources += jitreg/tool/modes/ring.c
tool_sources += jitreg/tool/modes/ring_shortfall.c
tool_sources += jitreg/tool/modes/sample.c
tool_sources += jitreg/tool/modes/sample_lines.c
tool_sources += jitreg/tool/modes/sample_resident.c
tool_sources += jitreg/tool/modes/snapshots.c
tool_sources += jitreg/tool/modes/streaming.c
tool_sources += jitreg/tool/modes/trace.c
tool_sources += jitreg/tool/options.c
tool_sources += jitreg/tool/output/chunks.c
tool_sources += jitreg/tool/output/descriptor.c
tool_sources += jitreg/tool/output/file.c
tool_sources += jitreg/tool/output/handover.c
tool_sources += jitreg/tool/output/output.c
tool_sources += jitreg/tool/output/path.c
tool_sources += jitreg/tool/output/quote.c
tool_sources += jitreg/tool/output/recording.c
tool_sources += jitreg/tool/output/text.c
tool_sources += jitreg/tool/patterns.c
tool_sources += jitreg/tool/record/arguments.c
tool_sources += jitreg/tool/record/backtrace.c
tool_sources += jitreg/tool/record/process.c
tool_sources += jitreg/tool/record/recorder.c
tool_sources += jitreg/tool/record/requests.c
tool_sources += jitreg/tool/record/stacks.c
tool_sources += jitreg/tool/record/thread_names.c
tool_sources += jitreg/tool/record/threads.c
tool_sources += jitreg/tool/signatures.c
tool_sources += jitreg/tool/symbols/elf_symbols.c
tool_sources += jitreg/tool/symbols/functions.c
tool_sources += jitreg/tool/symbols/objects.c
tool_sources += jitreg/tool/symbols/places.c
