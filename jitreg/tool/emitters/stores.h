/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds a helper of tracking.h to each of a block's stores. */
#ifndef JITREG_TOOL_EMITTERS_STORES_H
#define JITREG_TOOL_EMITTERS_STORES_H

#include "pub_tool_basics.h"

#include "libvex_ir.h"

/* The block must not yet have other instrumentation. This uses the registers' places in the guest
 * state's second shadow. */
IRSB *stores_instrument(IRSB *in);

#endif
