## SPDX-License-Identifier: GPL-2.0-or-later
## Valgrind compiles these into its core. Here they are compiled again, only for our warnings.

noinst_LIBRARIES += libcore-warnings.a
libcore_warnings_a_SOURCES = $(core_sources) $(callgrind_adapter_sources)
libcore_warnings_a_CPPFLAGS = $(valgrind_cppflags)
libcore_warnings_a_CFLAGS = $(valgrind_cflags)

include jitreg/core/sources.am
include jitreg/core/adapters/sources.am
include jitreg/core/adapters/callgrind/sources.am
include jitreg/core/channels/sources.am
include jitreg/core/unwind/sources.am
include jitreg/core/channels/tables/sources.am
include jitreg/core/cache/sources.am
include jitreg/core/checks/sources.am
