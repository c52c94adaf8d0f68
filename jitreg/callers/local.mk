## SPDX-License-Identifier: GPL-2.0-or-later
## Pure: built for the host, and into the core through jitreg/core/unit.c.

callers_sources =
callers_sources += jitreg/callers/callers.c
callers_sources += jitreg/callers/notes.c
