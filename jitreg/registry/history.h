/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the addresses in captured stacks were called before their code was replaced.
 *
 * Time is counted in the host's epochs. Capturing a stack opens a watch on each of its addresses.
 * When an address changes its name, its watch closes: it notes the old entry, the stacks that hold
 * the address are frozen in the current epoch, and that epoch ends. Addresses in no stack cost
 * nothing, and a change costs only as much as the watches it closes. */
#ifndef JITREG_REGISTRY_HISTORY_H
#define JITREG_REGISTRY_HISTORY_H

#include "jitreg/registry/entry.h"
#include "jitreg/registry/pool.h"
#include "jitreg/registry/table.h"

typedef struct {
    /* Starts a new epoch and gives the one that ended. Epochs only go up. */
    uint32_t (*end_epoch)(void *context);
    /* From now on `stack` must be looked up in `epoch`, unless it was frozen earlier. */
    void (*freeze)(void *context, void *stack, uint32_t epoch);
    void *context;
} JrEpochs;

typedef struct JrWatcher JrWatcher;

typedef struct {
    const char *object; /* the host's note of the file mapped there; may be NULL */
    JrWatcher *watchers;
    bool was_anonymous_code; /* another note of the host's */
    bool closed;
    const JitEntry *entry; /* once closed: what named the address, or NULL */
    uint64_t offset;       /* once closed: from the start which that entry had then */
} JrWatch;

/* All zeros, with `pool` and `epochs` set, is an empty history. */
typedef struct {
    JrPool *pool;
    JrEpochs epochs;
    JrTable open; /* by address */
    JrTable all;  /* by address, then last epoch */
} JrHistory;

/* Notes that `stack`, which may be NULL if it needs no freezing, holds `address` in this epoch.
 * NULL when memory runs out. */
JrWatch *jr_history_watch(JrHistory *history, uint64_t address, void *stack);

/* Ends the time in which [start, end) was named by `entry`, or by nothing if that is NULL. */
void jr_history_close(JrHistory *history, uint64_t start, uint64_t end, JitEntry *entry);

/* The watch that speaks for `address` in `epoch`. If it is NULL or open, today's name applies. */
const JrWatch *jr_history_find(const JrHistory *history, uint32_t epoch, uint64_t address);

/* The watches themselves go with the pool. */
void jr_history_free(JrHistory *history);

#endif
