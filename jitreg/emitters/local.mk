## SPDX-License-Identifier: GPL-2.0-or-later
## Pure: built for the host and into the tool.

emitters_sources =
emitters_sources += jitreg/emitters/cells.c
emitters_sources += jitreg/emitters/writes.c
