/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All our code that runs in Valgrind's core, as one unit for a patch to include. That keeps
 * Valgrind's makefiles unchanged. Static names must be unique across these files. */

#include "jitreg/base/alloc.c"
#include "jitreg/base/bytes.c"
#include "jitreg/base/cursor.c"
#include "jitreg/base/glob.c"
#include "jitreg/base/map.c"
#include "jitreg/base/quantity.c"
#include "jitreg/base/strings.c"
#include "jitreg/base/text.c"

#include "jitreg/registry/elf.c"
#include "jitreg/registry/history.c"
#include "jitreg/registry/jitdump.c"
#include "jitreg/registry/names.c"
#include "jitreg/registry/perf_map.c"
#include "jitreg/registry/pool.c"
#include "jitreg/registry/registry.c"
#include "jitreg/registry/table.c"
#include "jitreg/registry/update.c"

#include "jitreg/core/demangle.c"
#include "jitreg/core/generated.c"
#include "jitreg/core/guest.c"
#include "jitreg/core/monitor.c"
#include "jitreg/core/options.c"
#include "jitreg/core/requests.c"
#include "jitreg/core/stacks.c"
#include "jitreg/core/state.c"
#include "jitreg/core/symbols.c"
#include "jitreg/core/syscalls.c"
#include "jitreg/core/translations.c"
