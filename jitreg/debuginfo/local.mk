## SPDX-License-Identifier: GPL-2.0-or-later
## Pure: built for the host, and into the core through jitreg/core/unit.c.

debuginfo_sources =
debuginfo_sources += jitreg/debuginfo/cfi.c
debuginfo_sources += jitreg/debuginfo/encoding.c
debuginfo_sources += jitreg/debuginfo/forms.c
debuginfo_sources += jitreg/debuginfo/formula.c
debuginfo_sources += jitreg/debuginfo/frames.c
debuginfo_sources += jitreg/debuginfo/line_header.c
debuginfo_sources += jitreg/debuginfo/line_program.c
debuginfo_sources += jitreg/debuginfo/lines.c
debuginfo_sources += jitreg/debuginfo/object.c
debuginfo_sources += jitreg/debuginfo/record_frames.c
debuginfo_sources += jitreg/debuginfo/record_lines.c
debuginfo_sources += jitreg/debuginfo/records.c
debuginfo_sources += jitreg/debuginfo/relocate.c
debuginfo_sources += jitreg/debuginfo/rule.c
debuginfo_sources += jitreg/debuginfo/steps.c
debuginfo_sources += jitreg/debuginfo/tables.c
debuginfo_sources += jitreg/debuginfo/unwind.c
