/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Within the shadow stack: checks frames against what really lies on the guest's stack.
 *
 * Runtimes move and rewrite single return addresses, so one absent frame proves little. */
#ifndef JITREG_STACK_SHADOW_EVIDENCE_H
#define JITREG_STACK_SHADOW_EVIDENCE_H

#include "jitreg/stack/shadow.h"

/* Walks outward from `frame`, with every base moved by `shift`, and gives the first frame whose
 * return address is absent; or the sentinel if none is. Frames that no call made are passed. */
const JrFrame *jr_evidence_first_absent(const JrShadow *shadow, const JrStack *stack,
                                        const JrFrame *frame, uint64_t shift);

/* Whether the first few calls outward from `frame` are all absent, and there is at least one. */
bool jr_evidence_is_overwritten(const JrShadow *shadow, const JrStack *stack, const JrFrame *frame);

/* A digest of `sp`, `target` and the first few words from `sp` up. It is never 0. */
uint64_t jr_evidence_seal(const JrShadow *shadow, uint64_t sp, uint64_t target);

#endif
