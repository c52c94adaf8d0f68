/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Within the shadow stack: recognises a stack by its contents, when the guest has copied them to
 * another address, or out and back in. */
#ifndef JITREG_STACK_SHADOW_COPIES_H
#define JITREG_STACK_SHADOW_COPIES_H

#include "jitreg/stack/shadow_transfer.h"

/* The shelved stack that the transfer resumes, if its contents have the seal that it was left with.
 * `rival`, which may be NULL, waits for the same return, and is given unless one fits better. */
JrStack *jr_copies_find_sealed(JrShadow *shadow, const JrTransfer *transfer, JrStack *rival);

/* The fibre whose frames all lie where the transfer would return into them, now moved there; or
 * NULL. Unless it is the thread's present one, this takes time in the number of fibres. */
JrStack *jr_copies_find_moved(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer);

/* For the return of a function that has shifted the stack pointer. Puts the thread on the frames
 * that now lie there, and gives true; or gives false if nothing was copied in. */
bool jr_copies_follow_shift(JrShadow *shadow, JrFlow *flow, const JrTransfer *transfer);

/* Puts the thread on a new fibre whose callers are marked as unknown. */
void jr_copies_give_up(JrShadow *shadow, JrFlow *flow, uint64_t sp, bool shares);

/* For a return that no frame awaited. If it shows that a fibre's frames were overwritten unseen,
 * they give way to a mark for unknown callers. */
void jr_copies_check_return(JrShadow *shadow, JrFlow *flow, JrCodePlace place);

#endif
