## SPDX-License-Identifier: GPL-2.0-or-later
## The reader.

noinst_LIBRARIES += libpure.a
libpure_a_SOURCES = $(pure_sources)

EXTRA_PROGRAMS += bin/jitreg
bin_jitreg_SOURCES = $(cli_sources)
nodist_bin_jitreg_SOURCES = flamegraph-script.c built-in-rules.c configured-libexec.c
bin_jitreg_LDADD = libpure.a $(READER_LIBS) -lm

if READER
man1_MANS += docs/jitreg.1
completiondir = $(datadir)/bash-completion/completions
completion_DATA = jitreg/cli/completion/jitreg.bash
zshcompletiondir = $(datadir)/zsh/site-functions
zshcompletion_DATA = jitreg/cli/completion/_jitreg
endif

## The flame graph's script, as a C string.
CLEANFILES += flamegraph-script.c
flamegraph-script.c: jitreg/cli/export/flamegraph.js
	$(AM_V_GEN){ echo 'const char jr_flamegraph_script[] ='; \
		sed -e '/^ *\/\//d' -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' $<; echo ';'; } >$@

## The rules of the categories, likewise.
CLEANFILES += built-in-rules.c
built-in-rules.c: jitreg/cli/reading/built_in.rules
	$(AM_V_GEN){ echo 'const char jr_built_in_rules[] ='; \
		sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' $<; echo ';'; } >$@

## Rewritten only when the prefix changes.
CLEANFILES += configured-libexec.c
.PHONY: configured-libexec-check
configured-libexec.c: configured-libexec-check
	@line='const char jr_configured_libexec[] = "$(libexecdir)";'; \
		test "$$line" = "$$(cat $@ 2>/dev/null)" || echo "$$line" >$@

cli_sources =
cli_sources += jitreg/cli/browse/browser.c
cli_sources += jitreg/cli/browse/layout.c
cli_sources += jitreg/cli/browse/line.c
cli_sources += jitreg/cli/browse/pages.c
cli_sources += jitreg/cli/browse/profile.c
cli_sources += jitreg/cli/browse/screen.c
cli_sources += jitreg/cli/browse/search.c
cli_sources += jitreg/cli/browse/view.c
cli_sources += jitreg/cli/code/arrows.c
cli_sources += jitreg/cli/code/disassembler.c
cli_sources += jitreg/cli/code/disassembly.c
cli_sources += jitreg/cli/code/emitters.c
cli_sources += jitreg/cli/code/frames.c
cli_sources += jitreg/cli/code/groups.c
cli_sources += jitreg/cli/code/heat.c
cli_sources += jitreg/cli/code/listing.c
cli_sources += jitreg/cli/code/listing_body.c
cli_sources += jitreg/cli/code/listing_json.c
cli_sources += jitreg/cli/code/page.c
cli_sources += jitreg/cli/code/sources.c
cli_sources += jitreg/cli/code/targets.c
cli_sources += jitreg/cli/code/versions.c
cli_sources += jitreg/cli/commands/annotate.c
cli_sources += jitreg/cli/commands/backtrace.c
cli_sources += jitreg/cli/commands/browse.c
cli_sources += jitreg/cli/commands/calls.c
cli_sources += jitreg/cli/commands/diff.c
cli_sources += jitreg/cli/commands/diff_first.c
cli_sources += jitreg/cli/commands/dump.c
cli_sources += jitreg/cli/commands/export.c
cli_sources += jitreg/cli/commands/info.c
cli_sources += jitreg/cli/commands/listing.c
cli_sources += jitreg/cli/commands/replay.c
cli_sources += jitreg/cli/commands/report.c
cli_sources += jitreg/cli/commands/run.c
cli_sources += jitreg/cli/commands/symbols.c
cli_sources += jitreg/cli/commands/tree.c
cli_sources += jitreg/cli/compare/comparison.c
cli_sources += jitreg/cli/compare/conditions.c
cli_sources += jitreg/cli/compare/flamegraph.c
cli_sources += jitreg/cli/compare/json.c
cli_sources += jitreg/cli/compare/markdown.c
cli_sources += jitreg/cli/compare/matching.c
cli_sources += jitreg/cli/compare/origins.c
cli_sources += jitreg/cli/compare/side.c
cli_sources += jitreg/cli/compare/text.c
cli_sources += jitreg/cli/compare/verdict.c
cli_sources += jitreg/cli/console/buffer.c
cli_sources += jitreg/cli/console/columns.c
cli_sources += jitreg/cli/console/heap.c
cli_sources += jitreg/cli/console/labels.c
cli_sources += jitreg/cli/console/messages.c
cli_sources += jitreg/cli/console/print.c
cli_sources += jitreg/cli/console/shorten.c
cli_sources += jitreg/cli/console/terminal.c
cli_sources += jitreg/cli/console/units.c
cli_sources += jitreg/cli/console/value_text.c
cli_sources += jitreg/cli/export/callgrind.c
cli_sources += jitreg/cli/export/chrome.c
cli_sources += jitreg/cli/export/flamegraph.c
cli_sources += jitreg/cli/export/folded.c
cli_sources += jitreg/cli/export/perfetto.c
cli_sources += jitreg/cli/export/pprof.c
cli_sources += jitreg/cli/export/speedscope.c
cli_sources += jitreg/cli/export/timeline.c
cli_sources += jitreg/cli/export/timeline_lanes.c
cli_sources += jitreg/cli/export/viewer.c
cli_sources += jitreg/cli/files/input.c
cli_sources += jitreg/cli/files/output.c
cli_sources += jitreg/cli/files/spool.c
cli_sources += jitreg/cli/files/unpack.c
cli_sources += jitreg/cli/main.c
cli_sources += jitreg/cli/options/options.c
cli_sources += jitreg/cli/options/spelling.c
cli_sources += jitreg/cli/parting/callees.c
cli_sources += jitreg/cli/parting/partners.c
cli_sources += jitreg/cli/parting/search.c
cli_sources += jitreg/cli/parting/steps.c
cli_sources += jitreg/cli/reading/categories.c
cli_sources += jitreg/cli/reading/code.c
cli_sources += jitreg/cli/reading/code_objects.c
cli_sources += jitreg/cli/reading/contexts.c
cli_sources += jitreg/cli/reading/filter.c
cli_sources += jitreg/cli/reading/health.c
cli_sources += jitreg/cli/reading/patterns.c
cli_sources += jitreg/cli/reading/reading.c
cli_sources += jitreg/cli/reading/relatives.c
cli_sources += jitreg/cli/reading/rules.c
cli_sources += jitreg/cli/reading/tiers.c
cli_sources += jitreg/cli/reading/totals.c
cli_sources += jitreg/cli/setup/children.c
cli_sources += jitreg/cli/setup/launch.c
cli_sources += jitreg/cli/setup/list.c
cli_sources += jitreg/cli/setup/places.c
cli_sources += jitreg/cli/setup/program.c
cli_sources += jitreg/cli/setup/settings.c
