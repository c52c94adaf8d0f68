## SPDX-License-Identifier: GPL-2.0-or-later
## The tool, linked as Valgrind links its own. It takes jitreg/base from the core.

tool = jitreg-tool
in_place_tool = libexec/valgrind/jitreg-$(platform)

EXTRA_PROGRAMS += jitreg-tool
jitreg_tool_SOURCES = $(tool_sources) $(stack_sources) $(trace_sources) $(trace_encoder_sources)
jitreg_tool_CPPFLAGS = $(valgrind_cppflags)
jitreg_tool_CFLAGS = $(valgrind_cflags)
jitreg_tool_LDADD = $(valgrind_libraries) -lgcc $(valgrind_libgcc_support)
jitreg_tool_DEPENDENCIES = $(valgrind_libraries)
jitreg_tool_LINK = valgrind/coregrind/link_tool_exe_linux 0x58000000 $(CC) $(CFLAGS) \
	-static -nodefaultlibs -nostartfiles -u _start -o $@

$(in_place_tool): | $(tool)
	$(AM_V_at)ln -sf ../../$(tool) $@

tool_sources =
