/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where generated code last went, for the message about a jump to what cannot run.
 *
 * Translations write these records themselves. A thread reaches a bad address in the same turn in
 * which it jumps, so one latest jump serves all threads. The message is VG_(jit_explain_fault). */
#ifndef JITREG_CORE_CHECKS_JUMPS_H
#define JITREG_CORE_CHECKS_JUMPS_H

#include "pub_core_basics.h"

typedef enum {
    JR_JUMP_NONE,
    JR_JUMP_PLAIN,
    JR_JUMP_CALL,
    JR_JUMP_RETURN,
    JR_JUMP_RUN_ON /* no jump at all, but the end of a page */
} JrJumpKind;

enum {
    JR_JUMP_KIND_SHIFT = 56,
    JR_JUMPS_KEPT = 8
};

typedef struct {
    ULong from; /* the instruction's address, with its kind in the top byte */
    ULong to;
} JrJump;

typedef struct {
    JrJump jumps[JR_JUMPS_KEPT];
    ULong next; /* the offset in bytes of the oldest */
} JrJumpHistory;

/* Every jump that can leave its page is written here before it is made. */
extern JrJump jr_jumps_latest;

/* One for each ThreadId, once jr_jumps_keep_history has been called. */
extern JrJumpHistory *jr_jumps_histories;
void jr_jumps_keep_history(void);

#endif
