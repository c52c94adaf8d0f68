## SPDX-License-Identifier: GPL-2.0-or-later
## Pure: built for the host and into the tool.

stack_sources =
stack_sources += jitreg/stack/call_tree.c
stack_sources += jitreg/stack/shadow.c
stack_sources += jitreg/stack/shadow_copies.c
stack_sources += jitreg/stack/shadow_evidence.c
stack_sources += jitreg/stack/shadow_fibres.c
stack_sources += jitreg/stack/shadow_machine.c
stack_sources += jitreg/stack/shadow_segments.c
stack_sources += jitreg/stack/shadow_shelf.c
