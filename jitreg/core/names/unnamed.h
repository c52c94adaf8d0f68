/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counting the blocks of generated code that ran, and those that never got a name.
 *
 * VG_(jit_before_translation) feeds it, after it has had the channels look for a name. Each unnamed
 * block takes one slot of a sorted table while a late name may still come. Nothing fails. */
#ifndef JITREG_CORE_NAMES_UNNAMED_H
#define JITREG_CORE_NAMES_UNNAMED_H

#include "pub_core_basics.h"

typedef struct {
    ULong all;
    ULong unnamed;
} JrBlockCounts;

/* Listens for late names. */
void jr_unnamed_start(void);

/* In a forked child they count from the fork. */
JrBlockCounts jr_unnamed_counts(void);

#endif
