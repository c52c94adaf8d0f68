## SPDX-License-Identifier: GPL-2.0-or-later
## Pure: built for the host, and into the core through jitreg/core/unit.c.

debug_sources =
debug_sources += jitreg/debug/cfi.c
debug_sources += jitreg/debug/encoding.c
debug_sources += jitreg/debug/forms.c
debug_sources += jitreg/debug/formula.c
debug_sources += jitreg/debug/frames.c
debug_sources += jitreg/debug/line_header.c
debug_sources += jitreg/debug/line_program.c
debug_sources += jitreg/debug/lines.c
debug_sources += jitreg/debug/object.c
debug_sources += jitreg/debug/record_frames.c
debug_sources += jitreg/debug/record_lines.c
debug_sources += jitreg/debug/records.c
debug_sources += jitreg/debug/relocate.c
debug_sources += jitreg/debug/rule.c
debug_sources += jitreg/debug/steps.c
debug_sources += jitreg/debug/tables.c
debug_sources += jitreg/debug/unwind.c
