/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds a counter to each stretch of a block between its exits. */
#ifndef JITREG_TOOL_CODE_STRETCHES_H
#define JITREG_TOOL_CODE_STRETCHES_H

#include "pub_tool_basics.h"

#include "pub_tool_tooliface.h"

/* The block must be one run of instructions: VEX may neither chase jumps nor unroll loops. */
IRSB *stretches_instrument(IRSB *in);

#endif
