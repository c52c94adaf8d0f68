/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Within the shadow stack: the suspended stacks whose memory others use, so that only their
 * contents can tell them apart. Each operation takes constant time. */
#ifndef JITREG_STACK_SHADOW_SHELF_H
#define JITREG_STACK_SHADOW_SHELF_H

#include "jitreg/stack/shadow.h"

/* Files the stack under its `seal`, which must not change until it is taken off. When memory runs
 * out, it is only found by walking from `newest` through `older`. */
void jr_shelf_put(JrShelf *shelf, const JrAllocator *allocator, JrStack *stack);
void jr_shelf_take(JrShelf *shelf, const JrAllocator *allocator, JrStack *stack);

/* The newest with that seal, or NULL. The others follow through `older_twin`. */
JrStack *jr_shelf_find(const JrShelf *shelf, uint64_t seal);

#endif
