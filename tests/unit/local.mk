## SPDX-License-Identifier: GPL-2.0-or-later
## Each tests/unit/test_*.c is one cmocka program; it needs no line here.

sanitizers = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

check_LIBRARIES += libsanitized.a
libsanitized_a_SOURCES = $(pure_sources) $(unit_support_sources)
libsanitized_a_CFLAGS = $(AM_CFLAGS) $(sanitizers)

unit_tests = $(patsubst $(srcdir)/%.c,%,$(wildcard $(srcdir)/tests/unit/test_*.c))
CLEANFILES += $(unit_tests) $(unit_tests:=.d)

$(unit_tests): %: %.c libsanitized.a
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(COMPILE) $(sanitizers) -MMD -MP -MF $@.d $(LDFLAGS) -o $@ $< \
		libsanitized.a -lcmocka $(READER_LIBS) -lm

-include $(wildcard tests/unit/test_*.d)

## Test helpers, and any module outside the pure ones that a unit test needs.
unit_support_sources =
if READER
unit_support_sources += jitreg/cli/code/arrows.c
unit_support_sources += jitreg/cli/code/disassembler.c
unit_support_sources += jitreg/cli/code/disassembly.c
unit_support_sources += jitreg/cli/reading/tiers.c
unit_support_sources += jitreg/cli/console/heap.c
unit_support_sources += jitreg/cli/console/labels.c
unit_support_sources += jitreg/cli/console/messages.c
unit_support_sources += jitreg/cli/console/shorten.c
unit_support_sources += jitreg/cli/console/terminal.c
endif
