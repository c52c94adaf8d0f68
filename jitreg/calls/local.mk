## SPDX-License-Identifier: GPL-2.0-or-later
## Pure: built for the host, and into the core through jitreg/core/unit.c.

calls_sources =
calls_sources += jitreg/calls/callers.c
calls_sources += jitreg/calls/notes.c
