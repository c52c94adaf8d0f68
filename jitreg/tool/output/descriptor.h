/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Descriptors that the guest can neither use nor close, and that an exec closes. Each function that
 * gives one gives a negated errno instead if it fails. */
#ifndef JITREG_TOOL_OUTPUT_DESCRIPTOR_H
#define JITREG_TOOL_OUTPUT_DESCRIPTOR_H

#include "pub_tool_basics.h"

/* Makes room for eight. Call it once, before the guest runs. */
void descriptor_reserve(void);

/* Keeps the path's directory open, so that the functions below still reach it after a chroot. Only
 * the first three directories are kept. */
void descriptor_keep_directory(const HChar *path);

Int descriptor_open(const HChar *path, Int flags);
void descriptor_unlink(const HChar *path);

/* Takes over one that the previous program left open. Its number changes. */
Int descriptor_adopt(Int fd);
void descriptor_keep_across_exec(Int fd, Bool keep);

#endif
