## SPDX-License-Identifier: GPL-2.0-or-later
## One Makefile for the whole project. Each directory lists its files in its own local.mk.

AM_MAKEFLAGS = --no-print-directory
ARFLAGS = cr
scripts = $(srcdir)/.scripts

warnings = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wpointer-arith \
	-Wwrite-strings -Wformat=2 -Wvla $(WERROR)
AM_CPPFLAGS = -I$(srcdir) -I$(srcdir)/include -D_GNU_SOURCE
AM_CFLAGS = -std=gnu11 $(warnings)

noinst_LIBRARIES =
noinst_PROGRAMS =
check_LIBRARIES =
EXTRA_PROGRAMS =
CLEANFILES =
man1_MANS =

include jitreg/base/sources.am
include jitreg/registry/sources.am
include jitreg/callers/sources.am
include jitreg/debuginfo/sources.am
include jitreg/cache/sources.am
include jitreg/stack/local.mk
include jitreg/emitters/local.mk
include jitreg/trace/local.mk
pure_sources = $(base_sources) $(runtimes_sources) \
	$(registry_sources) $(callers_sources) $(debuginfo_sources) $(emitters_sources) \
	$(cache_sources) $(stack_sources) $(trace_sources) $(trace_encoder_sources) $(trace_decoder_sources)

include .scripts/valgrind.mk
include jitreg/core/local.mk
include jitreg/suppressions/local.mk
include jitreg/tool/local.mk
include jitreg/cli/local.mk
include jitreg/agents/local.mk
include jitreg/client/local.mk
include tests/unit/local.mk
include tests/fuzz/local.mk
include docs/examples/local.mk

all-local: $(in_place_tool) $(reader) agent-links

if READER
reader = $(if $(cli_sources),bin/jitreg)
CLEANFILES += bin/jitreg
endif

install-exec-hook: $(reader)
	$(if $(reader),$(INSTALL_PROGRAM) $(reader) '$(DESTDIR)$(bindir)')

uninstall-hook:
	rm -f '$(DESTDIR)$(bindir)/jitreg'

pkgconfigdir = $(datadir)/pkgconfig
pkgconfig_DATA = jitreg.pc jitreg-client.pc

.PHONY: check-programs
check-programs: all $(unit_tests)

check-local: $(unit_tests)
	@$(srcdir)/tests/run .

.PHONY: lint lint-flags
lint: $(BUILT_SOURCES)
	@JITREG_BUILD=. $(scripts)/lint

## How .scripts/lint has clang-tidy compile host code, and then code that runs inside Valgrind.
lint-flags:
	@echo -Iinclude $(AM_CPPFLAGS) $(JDK_CPPFLAGS) $(AM_CFLAGS) -DPACKAGE_VERSION=\"0\"
	@echo $(valgrind_cppflags) $(valgrind_cflags) -DPACKAGE_VERSION=\"0\"

EXTRA_DIST = .clang-format .clang-tidy .flake8 .shellcheckrc bootstrap

## Whole directories, so that no list of headers, tests or pages can fall out of date. EXTRA_DIST
## would mix in the build's directories of the same names. Then out goes what a build in the source
## directory leaves among the sources.
dist-hook:
	(cd $(srcdir) && tar -cf - .ci .scripts docs include jitreg packaging patches tests) | \
		tar -xf - -C $(distdir)
	chmod -R u+w $(distdir)
	cd $(distdir) && rm -f $(unit_tests) $(fuzzers)
	find $(distdir) \( -name .deps -o -name .dirstamp -o -name __pycache__ -o -name '*.[oad]' \
		-o -type l \) -prune -exec rm -rf {} +
