## SPDX-License-Identifier: GPL-2.0-or-later
## Each tests/fuzz/fuzz_*.c is one libFuzzer program; it needs no line here. They need clang, so
## they are built only on request: tests/e2e/robustness/test_fuzz.py asks for them.

FUZZ_CC = clang
fuzz_flags = $(AM_CPPFLAGS) $(AM_CFLAGS) -g -O1 $(sanitizers) -MMD -MP
fuzzers = $(patsubst $(srcdir)/%.c,%,$(wildcard $(srcdir)/tests/fuzz/fuzz_*.c))
fuzz_sources = $(pure_sources) jitreg/agents/pypy/log.c jitreg/cli/reading/rules.c
fuzz_sources += jitreg/cli/compare/matching.c jitreg/cli/compare/origins.c jitreg/cli/reading/tiers.c
fuzz_sources += jitreg/cli/console/heap.c jitreg/cli/console/messages.c jitreg/cli/console/terminal.c
fuzz_objects = $(patsubst %.c,tests/fuzz/objects/%.o,$(sort $(fuzz_sources)))
CLEANFILES += $(fuzzers) $(fuzzers:=.d) $(fuzz_objects) $(fuzz_objects:.o=.d)

$(fuzz_objects): tests/fuzz/objects/%.o: %.c
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(FUZZ_CC) $(fuzz_flags) -fsanitize=fuzzer-no-link -c -o $@ $<

$(fuzzers): %: %.c $(fuzz_objects)
	$(AM_V_CCLD)$(FUZZ_CC) $(fuzz_flags) -fsanitize=fuzzer -MF $@.d -o $@ $< $(fuzz_objects)

-include $(wildcard $(fuzzers:=.d) $(fuzz_objects:.o=.d))
