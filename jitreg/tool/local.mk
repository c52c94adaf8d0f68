## SPDX-License-Identifier: GPL-2.0-or-later
## The tool, linked as Valgrind links its own. It takes jitreg/base from the core.

tool = jitreg-tool
in_place_tool = libexec/valgrind/jitreg-$(platform)

noinst_PROGRAMS += jitreg-tool
jitreg_tool_SOURCES = $(tool_sources) $(stack_sources) $(trace_sources) $(trace_encoder_sources)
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
tool_sources += jitreg/tool/backtrace.c
tool_sources += jitreg/tool/blocks.c
tool_sources += jitreg/tool/clock.c
tool_sources += jitreg/tool/contexts.c
tool_sources += jitreg/tool/doubts.c
tool_sources += jitreg/tool/functions.c
tool_sources += jitreg/tool/helpers.c
tool_sources += jitreg/tool/instrument.c
tool_sources += jitreg/tool/instrument_calls.c
tool_sources += jitreg/tool/lanes.c
tool_sources += jitreg/tool/main.c
tool_sources += jitreg/tool/mode_bbv.c
tool_sources += jitreg/tool/mode_profile.c
tool_sources += jitreg/tool/mode_ring.c
tool_sources += jitreg/tool/mode_sample.c
tool_sources += jitreg/tool/mode_trace.c
tool_sources += jitreg/tool/objects.c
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
tool_sources += jitreg/tool/places.c
tool_sources += jitreg/tool/process.c
tool_sources += jitreg/tool/recorder.c
tool_sources += jitreg/tool/requests.c
tool_sources += jitreg/tool/resident.c
tool_sources += jitreg/tool/shortcuts.c
tool_sources += jitreg/tool/snapshots.c
tool_sources += jitreg/tool/streaming.c
tool_sources += jitreg/tool/symbols.c
tool_sources += jitreg/tool/thread_names.c
tool_sources += jitreg/tool/threads.c
tool_sources += jitreg/tool/vectors.c
