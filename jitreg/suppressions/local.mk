## SPDX-License-Identifier: GPL-2.0-or-later
## Installed beside Valgrind's default.supp.

suppressionsdir = $(valgrind_libdir)
suppressions_DATA = jitreg/suppressions/hotspot.supp
suppressions_DATA += jitreg/suppressions/pcre2.supp
