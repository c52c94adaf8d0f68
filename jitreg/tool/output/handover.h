/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a program tells the one that it executes, as the text of an option.
 *
 * One function both saves and restores a module's state: it passes each part of it through here. */
#ifndef JITREG_TOOL_OUTPUT_HANDOVER_H
#define JITREG_TOOL_OUTPUT_HANDOVER_H

#include "pub_tool_basics.h"

#include "pub_tool_xarray.h"

/* Set one of the first two. */
typedef struct {
    XArray *saved;       /* of HChar; grows with each part */
    const HChar *unread; /* NULL once it has proved malformed; all later parts are then 0 or NULL */
} Handover;

/* Each gives `value` when saving, and what was saved when restoring. */
ULong handover_number(Handover *handover, ULong value);
/* A restored text is allocated. An empty one comes back as NULL. */
HChar *handover_text(Handover *handover, HChar *value);

#endif
