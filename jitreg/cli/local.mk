## SPDX-License-Identifier: GPL-2.0-or-later
## The reader.

noinst_LIBRARIES += libpure.a
libpure_a_SOURCES = $(pure_sources)

EXTRA_PROGRAMS += bin/jitreg
bin_jitreg_SOURCES = $(cli_sources)
bin_jitreg_LDADD = libpure.a $(READER_LIBS) -lm

cli_sources =
