## SPDX-License-Identifier: GPL-2.0-or-later
## Pure: built for the host and into the tool.

stack_sources =
stack_sources += jitreg/stack/call_tree.c
stack_sources += jitreg/stack/copies.c
stack_sources += jitreg/stack/evidence.c
stack_sources += jitreg/stack/fibres.c
stack_sources += jitreg/stack/machine.c
stack_sources += jitreg/stack/segments.c
stack_sources += jitreg/stack/shadow.c
stack_sources += jitreg/stack/shelf.c
