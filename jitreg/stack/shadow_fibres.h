/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Within the shadow stack: the life of each stack's shadow, and the list of fibres by address.
 *
 * A fibre is in that list unless it shares its memory. Then it is on the shelf while suspended. */
#ifndef JITREG_STACK_SHADOW_FIBRES_H
#define JITREG_STACK_SHADOW_FIBRES_H

#include "jitreg/stack/shadow.h"

enum {
    JR_FIBRE_SLACK = 256, /* how far from where it was left a fibre may resume or start again */
};

/* The index of the first listed fibre whose `high` is at least `address`. */
size_t jr_fibres_first_reaching(const JrShadow *shadow, uint64_t address);

/* An empty fibre that begins at `sp`, or NULL when memory runs out. */
JrStack *jr_fibres_add(JrShadow *shadow, uint64_t sp, bool shares);

/* Puts the thread on `stack`. A thread that is there already must be given another. */
void jr_fibres_switch(JrShadow *shadow, JrFlow *flow, JrStack *stack);

/* Moves the frames of the thread's stack from index `first` up, among which is no bridge, to a
 * fibre that was left at `sp`. When memory runs out they end all the same, and it gives NULL. */
JrStack *jr_fibres_split(JrShadow *shadow, JrFlow *flow, size_t first, uint64_t sp, bool shares);

/* Records that a fibre reaches up to `base`. */
void jr_fibres_extend(JrShadow *shadow, JrStack *stack, uint64_t base);

/* Records that a fibre's memory now lies `shift` higher, and is its own. */
void jr_fibres_move(JrShadow *shadow, JrStack *fibre, uint64_t shift);

/* Ends what the listener knows of a fibre that no thread is on, but keeps its frames. */
void jr_fibres_disown(JrShadow *shadow, JrStack *fibre);

#endif
