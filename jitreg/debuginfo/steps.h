/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A step function from addresses to numbers, which is what line tables and unwind tables both are.
 * A step takes two or three bytes when it is near its neighbour in address and in value. Each
 * operation is one binary search plus bounded work, and changes may come in any order. */
#ifndef JITREG_DEBUGINFO_STEPS_H
#define JITREG_DEBUGINFO_STEPS_H

#include "jitreg/registry/pool.h"
#include "jitreg/registry/table.h"

/* All zeros, with `pool` set, is 0 everywhere. */
typedef struct {
    JrPool *pool;
    JrTable chunks;
    uint64_t changes; /* goes up with each, for those who cache its values */
} JrSteps;

typedef struct {
    uint64_t value;
    uint64_t end; /* where the value next changes; UINT64_MAX if it never does */
} JrPlateau;

JrPlateau jr_steps_get(const JrSteps *steps, uint64_t address);

static inline bool jr_steps_are_zero(const JrSteps *steps, uint64_t start, uint64_t end)
{
    JrPlateau plateau = jr_steps_get(steps, start);
    return plateau.value == 0 && plateau.end >= end;
}

/* Gives [start, end) a value below 2^62. False, with nothing changed, when memory runs out. */
bool jr_steps_set(JrSteps *steps, uint64_t start, uint64_t end, uint64_t value);

/* Makes `to` from `to_start` on what `from` is in [start, end). The ranges must not overlap if both
 * are one function. False, with a part copied, when memory runs out. */
bool jr_steps_copy(JrSteps *to, uint64_t to_start, const JrSteps *from, uint64_t start,
                   uint64_t end);

/* Leaves it 0 everywhere. */
void jr_steps_free(JrSteps *steps);

#endif
