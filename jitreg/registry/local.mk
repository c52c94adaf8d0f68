## SPDX-License-Identifier: GPL-2.0-or-later
## Pure: built for the host, and into the core through jitreg/core/unit.c.

registry_sources =
registry_sources += jitreg/registry/elf.c
registry_sources += jitreg/registry/entry.c
registry_sources += jitreg/registry/history.c
registry_sources += jitreg/registry/jitdump.c
registry_sources += jitreg/registry/perf_map.c
registry_sources += jitreg/registry/pool.c
registry_sources += jitreg/registry/registry.c
registry_sources += jitreg/registry/table.c
registry_sources += jitreg/registry/update.c
