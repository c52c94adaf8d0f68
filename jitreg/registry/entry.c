/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An entry and its name are one object. A table of shared names would cost each request a cache
 * miss, which grows with the table. */
#include "jitreg/registry/entry.h"

#include "jitreg/base/bytes.h"

/* The name begins in the structure's padding. */
static size_t entry_size(size_t length)
{
    size_t size = offsetof(JitEntry, name) + length + 1;
    return size > sizeof(JitEntry) ? size : sizeof(JitEntry);
}

JitEntry *jr_entry_new(JrPool *pool, uint64_t start, uint64_t end, const char *name, size_t length)
{
    JitEntry *entry = jr_pool_take(pool, entry_size(length));
    if (entry) {
        *entry = (JitEntry){.start = start, .end = end};
        jr_copy(entry->name, name, length + 1);
    }
    return entry;
}

void jr_entry_free(JrPool *pool, JitEntry *entry)
{
    jr_pool_give(pool, entry, entry_size(jr_length(entry->name)));
}
