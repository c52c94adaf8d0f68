/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds the checks to a block, after the tool has had its turn: to the jumps, calls and returns of
 * generated code, to retired code, and to where compiled code may enter generated code. */
#ifndef JITREG_CORE_CHECKS_TRANSFERS_H
#define JITREG_CORE_CHECKS_TRANSFERS_H

#include <stdbool.h>

#include "libvex_ir.h"

typedef struct {
    bool stale, abi;
} JrChecks;

/* With no check, the block must begin in generated code, and gets only what finds wild jumps. */
IRSB *jr_transfers_instrument(IRSB *in, JrChecks checks);

#endif
