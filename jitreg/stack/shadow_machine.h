/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Within the shadow stack: which machine stack a stack pointer belongs to. */
#ifndef JITREG_STACK_SHADOW_MACHINE_H
#define JITREG_STACK_SHADOW_MACHINE_H

#include "jitreg/stack/shadow_transfer.h"

/* Moves the thread to the stack that the transfer happens on, which may be a new fibre. True if the
 * stack pointer may have leapt, as in a longjmp. */
bool jr_machine_settle(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer);

#endif
