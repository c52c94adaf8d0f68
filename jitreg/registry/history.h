/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the addresses in captured stacks were called before their code was replaced.
 *
 * Time is counted in the host's epochs. Capturing a stack opens a watch on each of its addresses.
 * When an address changes its name, its watch closes: it keeps the old entry, the stacks that hold
 * the address are frozen in the current epoch, and that epoch ends. Addresses in no stack cost
 * nothing, and a change costs only as much as the watches it closes.
 *
 * A name may also come after its code was unmapped. It then goes into the closed watches. */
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
    const char *object; /* the file mapped there, as the host says; may be NULL */
    JrWatcher *watchers;
    bool was_anonymous_code; /* likewise from the host */
    bool closed;
    bool named_after;      /* `entry` came after the code was gone */
    const JitEntry *entry; /* once closed: what named the address, or NULL */
    uint64_t offset;       /* once closed: from the start which that entry had then */
} JrWatch;

/* All zeros, with `pool` and `epochs` set, is an empty history. */
typedef struct {
    JrPool *pool;
    JrEpochs epochs;
    JrTable open; /* by address */
    JrTable all;  /* by address, then last epoch */
    JrTable gone; /* by address: the watches that the last unmapping of code there closed */
} JrHistory;

/* Learns that `stack`, which may be NULL if it needs no freezing, holds `address` in this epoch.
 * NULL when memory runs out. */
JrWatch *jr_history_watch(JrHistory *history, uint64_t address, void *stack);

/* Ends the time in which [start, end) was named by `entry`, or by nothing if that is NULL. */
void jr_history_close(JrHistory *history, uint64_t start, uint64_t end, JitEntry *entry);

/* The code in [start, end) is about to be unmapped. Its open watches take the place of those of
 * earlier code there, as the ones that jr_history_name_gone reaches. */
void jr_history_mark_gone(JrHistory *history, uint64_t start, uint64_t end);

/* Names the code that was last unmapped in the entry's range, where that had no name of its own.
 * Of several such names the last wins, as it would have if they had come in time. */
void jr_history_name_gone(JrHistory *history, JitEntry *entry);

/* Whether the entry names a whole code buffer, so that a late name inside it is a finer name for
 * the same code. Late names are left out: their files show freed code only by naming something
 * over it. */
static inline bool jr_history_is_buffer(const JitEntry *entry)
{
    const uint64_t page = 4096;
    uint64_t size = entry->end - entry->start;
    return !entry->late && (size % page == 0 || size >= 16 * page);
}

/* The watch that speaks for `address` in `epoch`. If it is NULL or open, today's name applies. */
const JrWatch *jr_history_find(const JrHistory *history, uint32_t epoch, uint64_t address);

/* The watches themselves go with the pool. */
void jr_history_free(JrHistory *history);

#endif
