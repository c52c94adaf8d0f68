/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Within the shadow stack: which machine stack a stack pointer belongs to. */
#ifndef JITREG_STACK_MACHINE_H
#define JITREG_STACK_MACHINE_H

#include "jitreg/stack/shadow.h"

/* A transfer, as far as it bears on that question. */
typedef struct {
    uint64_t sp;     /* for a call, before its push */
    uint64_t target; /* 0 for a call */
    bool to_entry;   /* a jump or return to a function's first instruction */
} JrTransfer;

/* Moves the thread to the stack that the transfer happens on, which may be a new fibre. True if the
 * stack pointer may have leapt, as in a longjmp. */
bool jr_machine_settle(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer);

/* Records that a fibre reaches up to `base`. */
void jr_machine_extend(JrShadow *shadow, JrStack *stack, uint64_t base);

/* Opens or closes the quick way for calls, as the thread's state now allows. */
static inline void jr_machine_refresh(JrFlow *flow)
{
    JrStack *stack = flow->stack;
    stack->quick_end = stack->frames + (flow->pivot_from ? 0 : stack->capacity - 1);
}

#endif
