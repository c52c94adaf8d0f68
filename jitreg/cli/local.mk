## SPDX-License-Identifier: GPL-2.0-or-later
## The reader.

noinst_LIBRARIES += libpure.a
libpure_a_SOURCES = $(pure_sources)

EXTRA_PROGRAMS += bin/jitreg
bin_jitreg_SOURCES = $(cli_sources)
nodist_bin_jitreg_SOURCES = flamegraph-script.c
bin_jitreg_LDADD = libpure.a $(READER_LIBS) -lm

if READER
man1_MANS += docs/jitreg.1
completiondir = $(datadir)/bash-completion/completions
completion_DATA = jitreg/cli/jitreg.bash
endif

## The flame graph's script, as a C string.
CLEANFILES += flamegraph-script.c
flamegraph-script.c: jitreg/cli/export/flamegraph.js
	$(AM_V_GEN){ echo 'const char jr_flamegraph_script[] ='; \
		sed -e '/^ *\/\//d' -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' $<; echo ';'; } >$@

cli_sources =
cli_sources += jitreg/cli/backtrace.c
cli_sources += jitreg/cli/buffer.c
cli_sources += jitreg/cli/contexts.c
cli_sources += jitreg/cli/diff.c
cli_sources += jitreg/cli/dump.c
cli_sources += jitreg/cli/export.c
cli_sources += jitreg/cli/export/callgrind.c
cli_sources += jitreg/cli/export/chrome.c
cli_sources += jitreg/cli/export/flamegraph.c
cli_sources += jitreg/cli/export/folded.c
cli_sources += jitreg/cli/export/lanes.c
cli_sources += jitreg/cli/export/perfetto.c
cli_sources += jitreg/cli/export/pprof.c
cli_sources += jitreg/cli/export/speedscope.c
cli_sources += jitreg/cli/export/timeline.c
cli_sources += jitreg/cli/export/viewer.c
cli_sources += jitreg/cli/filter.c
cli_sources += jitreg/cli/health.c
cli_sources += jitreg/cli/heap.c
cli_sources += jitreg/cli/info.c
cli_sources += jitreg/cli/input.c
cli_sources += jitreg/cli/listing.c
cli_sources += jitreg/cli/main.c
cli_sources += jitreg/cli/messages.c
cli_sources += jitreg/cli/options.c
cli_sources += jitreg/cli/output.c
cli_sources += jitreg/cli/patterns.c
cli_sources += jitreg/cli/print.c
cli_sources += jitreg/cli/reading.c
cli_sources += jitreg/cli/record.c
cli_sources += jitreg/cli/replay.c
cli_sources += jitreg/cli/report.c
cli_sources += jitreg/cli/spelling.c
cli_sources += jitreg/cli/spool.c
cli_sources += jitreg/cli/symbols.c
cli_sources += jitreg/cli/table.c
cli_sources += jitreg/cli/terminal.c
cli_sources += jitreg/cli/totals.c
cli_sources += jitreg/cli/tree.c
cli_sources += jitreg/cli/units.c
cli_sources += jitreg/cli/unpack.c
