## SPDX-License-Identifier: GPL-2.0-or-later
## Pure: built for the host, and into the core through jitreg/core/unit.c.

base_sources =
base_sources += jitreg/base/alloc.c
base_sources += jitreg/base/bytes.c
base_sources += jitreg/base/cursor.c
base_sources += jitreg/base/glob.c
base_sources += jitreg/base/map.c
base_sources += jitreg/base/quantity.c
base_sources += jitreg/base/strings.c
base_sources += jitreg/base/text.c
