/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What kind of memory the guest has at an address. Each call is a binary search or two, and accepts
 * any address. Ranges exclude their end. */
#ifndef JITREG_CORE_HOST_MAPPINGS_H
#define JITREG_CORE_HOST_MAPPINGS_H

#include <stdbool.h>

#include "pub_core_basics.h"

/* Whether code at `a` is in memory that the guest can have written, and in no ELF object's text.
 * For a mapped file this may also search the list of objects. */
bool jr_core_is_generated(Addr a);

/* The name of the file mapped at `a`, valid while it is mapped; or NULL. */
const HChar *jr_core_mapped_file(Addr a);

/* Whether `a` was mapped with MAP_SHARED, as told by the second function. */
bool jr_core_is_shared(Addr a);
void jr_core_note_mapping(Addr start, SizeT size, bool shared);

/* Whether code was unmapped at `a`, as told by the second function, and nothing usable is there
 * now. A name for `a` can then only be for that code. Mono flushes its map in that order. */
bool jr_core_is_gone(Addr a);
void jr_core_mark_gone(Addr start, Addr end);

#endif
