/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Within the shadow stack: calls that a function makes with its stack pointer somewhere else.
 *
 * They nest under that function, in a segment. A segment that control leaves without returning may
 * be a coroutine, so it becomes a fibre. */
#ifndef JITREG_STACK_SHADOW_SEGMENTS_H
#define JITREG_STACK_SHADOW_SEGMENTS_H

#include "jitreg/stack/shadow_transfer.h"

/* Begins and leaves segments as the transfer requires. True if it happens in one. Otherwise the
 * stack has none, and if it had, the flow is as it was when the outermost began. */
bool jr_segments_settle(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer);

/* Puts the thread on a stack. If another thread is in a segment of it, that one keeps the segment.
 */
void jr_segments_take_over(JrShadow *shadow, JrFlow *flow, JrStack *stack);

#endif
