/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Interned names: while they are held, equal texts have one address, which serves as their
 * identity. Unlike JrStrings, a name goes with its last holder, so churn takes no memory. */
#ifndef JITREG_REGISTRY_NAMES_H
#define JITREG_REGISTRY_NAMES_H

#include "jitreg/registry/pool.h"

typedef struct JrNameSlot JrNameSlot;

/* All zeros is an empty set. Every call on one set takes the same pool. */
typedef struct {
    JrNameSlot *slots;
    size_t capacity;
    size_t count;
} JrNames;

/* Holds `text`, whose NUL is at `length`, and gives the shared copy. NULL when memory runs out. */
const char *jr_names_hold(JrNames *names, JrPool *pool, const char *text, size_t length);

/* Makes a jr_names_hold of this text faster, if it comes a little later. */
void jr_names_prefetch(const JrNames *names, const char *text, size_t length);

/* Undoes one jr_names_hold, given its result. */
void jr_names_release(JrNames *names, JrPool *pool, const char *text);

/* Frees every name, held or not. */
void jr_names_free(JrNames *names, JrPool *pool);

#endif
