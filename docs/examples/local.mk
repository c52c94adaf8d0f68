## SPDX-License-Identifier: GPL-2.0-or-later
## The demo JIT, built against the headers as a user gets them.

noinst_PROGRAMS += minijit
minijit_CPPFLAGS = -Iinclude
## Without inlining, so that the demo's backtraces and traces show every function of the source.
minijit_CFLAGS = $(AM_CFLAGS) -fno-inline -fno-optimize-sibling-calls
minijit_SOURCES = docs/examples/minijit/main.c docs/examples/minijit/compile.c
if ARM64
minijit_SOURCES += docs/examples/minijit/emit_arm64.c
else
minijit_SOURCES += docs/examples/minijit/emit_amd64.c
endif
