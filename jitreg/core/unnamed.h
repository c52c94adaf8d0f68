/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Generated code that was unmapped before its name came. Mono flushes its map in that order. */
#ifndef JITREG_CORE_UNNAMED_H
#define JITREG_CORE_UNNAMED_H

#include "pub_tool_basics.h"

#include <stdbool.h>

/* Code in the range was unmapped. It takes the place of whatever was unmapped there before. */
void jr_unnamed_note_gone(Addr start, Addr end);

/* Whether code was unmapped at `a` and nothing usable is there now, so that a name for `a` can only
 * be for that code. */
bool jr_unnamed_is_gone(Addr a);

/* Such a name has come. */
void jr_unnamed_name_gone(Addr start, Addr end);

#endif
