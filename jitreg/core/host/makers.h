/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Who made a piece of generated code, and so what could give it names.
 *
 * The maker is taken to be the ELF object that asked for the memory to be executable. Which objects
 * are merely loaded says little: an interpreter may have its JIT off and use PCRE's.
 *
 * A call searches the mappings and the list of objects. None fails: an unknown maker gets general
 * advice. */
#ifndef JITREG_CORE_HOST_MAKERS_H
#define JITREG_CORE_HOST_MAKERS_H

#include <stdbool.h>

#include "pub_tool_basics.h"

/* The running thread has just mapped the range, or changed its protection, to `protection`. */
void jr_makers_note_protection(Addr start, SizeT size, UWord protection);

/* False for generated code of which the closing note must not speak: a program's own text that was
 * moved to other memory, and the work of libraries that have no names to give. */
bool jr_makers_could_name(Addr a);

/* A block at `a` runs without a name. */
void jr_makers_count_unnamed(Addr a);

/* A sentence on how to get names for most such blocks. `can_be_set_up` is whether the table of
 * runtimes has settings for their maker. */
const HChar *jr_makers_advice(bool *can_be_set_up);

/* Whether most such blocks come from a runtime whose agent cannot name all of its stubs. */
bool jr_makers_hide_stubs(void);

#endif
