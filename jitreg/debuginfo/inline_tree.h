/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading the inlined calls in the DWARF of one object, in time linear in its size. */
#ifndef JITREG_DEBUGINFO_INLINE_TREE_H
#define JITREG_DEBUGINFO_INLINE_TREE_H

#include "jitreg/debuginfo/dwarf/forms.h"
#include "jitreg/debuginfo/inlines.h"

/* Gives each range to the live entry of `owner` in which it begins. If anything is malformed, none
 * is set. Calls past the limit of depth are left out, which is a problem too. */
JrProblem jr_inline_tree_read(JrInlines *inlines, const JrDwarf *dwarf, uint32_t owner);

#endif
