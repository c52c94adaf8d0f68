## SPDX-License-Identifier: GPL-2.0-or-later
## Installed beside Valgrind's default.supp.

suppressionsdir = $(valgrind_libdir)
suppressions_DATA = $(wildcard $(srcdir)/jitreg/suppressions/*.supp)
