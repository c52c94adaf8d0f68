## SPDX-License-Identifier: GPL-2.0-or-later
## Valgrind itself, built by its own Makefiles in ./valgrind, and the flags of code that runs in it.

platform = $(VALGRIND_ARCH)-linux
valgrind_libdir = $(libexecdir)/valgrind

valgrind_cppflags = -I$(srcdir) -I$(srcdir)/include \
	-isystem valgrind -isystem valgrind/include -isystem valgrind/VEX/pub \
	-isystem valgrind/coregrind \
	-DVGA_$(VALGRIND_ARCH)=1 -DVGO_linux=1 -DVGP_$(VALGRIND_ARCH)_linux=1 \
	-DVGPV_$(VALGRIND_ARCH)_linux_vanilla=1
valgrind_cflags = $(AM_CFLAGS) -fno-stack-protector -fno-builtin -fno-strict-aliasing
valgrind_libraries = valgrind/coregrind/libcoregrind-$(platform).a valgrind/VEX/libvex-$(platform).a
valgrind_libgcc_support = valgrind/coregrind/libgcc-sup-$(platform).a

## A distribution's CFLAGS come after ours. These need a C library, or would slow the tool's helpers.
hardening_cflags = -fstack-protector% -fstack-clash-protection -fcf-protection% -fPIC -fno-plt
$(tool): override CFLAGS := $(filter-out $(hardening_cflags),$(CFLAGS))

valgrind_origin = '$(VALGRIND_VERSION)' '$(VALGRIND_SOURCE)'
valgrind_options = --enable-only64bit --without-mpicc CC='$(CC)' \
	$(if $(host_alias),--host='$(host_alias)') $(if $(build_alias),--build='$(build_alias)') \
	--prefix='$(prefix)' --exec-prefix='$(exec_prefix)' --bindir='$(bindir)' \
	--libdir='$(libdir)' --libexecdir='$(libexecdir)' --includedir='$(includedir)' \
	--datadir='$(datadir)' --mandir='$(mandir)'

## Our CFLAGS and the like must not reach Valgrind's Makefiles, which choose their own.
MAKEOVERRIDES =

## Always run: each step finds out quickly that it has nothing to do.
BUILT_SOURCES = patched-valgrind
.PHONY: patched-valgrind stock-valgrind refresh-patch
patched-valgrind:
	@$(scripts)/unpack-valgrind valgrind $(valgrind_origin)
	@$(srcdir)/patches/apply valgrind
	+@MAKE='$(MAKE)' $(scripts)/make-valgrind build valgrind $(valgrind_options)
	@$(scripts)/link-in-place

## The same release without the patches, for the benchmarks and Valgrind's own tests to compare with.
stock-valgrind: patched-valgrind
	@$(scripts)/unpack-valgrind stock "$$(cat valgrind/.jitreg/version)" '$(VALGRIND_SOURCE)'
	+@MAKE='$(MAKE)' $(scripts)/make-valgrind build stock $(valgrind_options)

refresh-patch:
	@rm -rf valgrind-pristine
	@$(scripts)/unpack-valgrind valgrind-pristine \
		"$$(cat valgrind/.jitreg/version)" '$(VALGRIND_SOURCE)'
	@$(srcdir)/patches/refresh '$(PATCH)' valgrind valgrind-pristine; \
		status=$$?; rm -rf valgrind-pristine; exit $$status

noinst_PROGRAMS += bin/valgrind
bin_valgrind_SOURCES = .scripts/in_place_launcher.c

## Valgrind's own rule for these has no uninstall. Only release tarballs have them.
valgrind_man_pages = $(wildcard valgrind/docs/*.1)

install-exec-local: jitreg-tool
	+@MAKE='$(MAKE)' $(scripts)/make-valgrind install valgrind DESTDIR='$(install_root)'
	$(INSTALL_PROGRAM) $(tool) '$(DESTDIR)$(valgrind_libdir)/jitreg-$(platform)'
	$(MKDIR_P) '$(DESTDIR)$(mandir)/man1'
	$(if $(valgrind_man_pages),$(INSTALL_DATA) $(valgrind_man_pages) '$(DESTDIR)$(mandir)/man1')

uninstall-local:
	+@MAKE='$(MAKE)' $(scripts)/make-valgrind uninstall valgrind DESTDIR='$(install_root)'
	rm -f '$(DESTDIR)$(valgrind_libdir)/jitreg-$(platform)'
	rm -f $(patsubst valgrind/docs/%,'$(DESTDIR)$(mandir)/man1/%',$(valgrind_man_pages))

## Valgrind's Makefiles run in other directories, where a relative DESTDIR would mean another place.
install_root = $(if $(filter-out /%,$(firstword $(DESTDIR))),$(CURDIR)/)$(DESTDIR)

clean-local:
	test ! -f valgrind/.jitreg/origin || rm -rf valgrind
	test ! -f stock/.jitreg/origin || rm -rf stock
	rm -rf valgrind.log valgrind.new stock.log stock.new valgrind-tests.log stock-tests.log
	rm -rf full libexec packages test-cache demo
	for directory in bin include; do \
		test ! -d $$directory || find $$directory -type l -delete; \
	done
