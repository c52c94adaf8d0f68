/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One file of the cache: entries of bytes under 64-bit keys, each with a checksum.
 *
 * A file never changes. A run reads the old one and writes its additions to a new one, which at the
 * end also gets the old entries that still serve. The entries come first, in the order of their
 * first use; then an index of {key, offset, size}; then {index's checksum, count}. Every checksum
 * is seeded with the file's identity, so a file of another tool or format reads as damaged.
 *
 * Memory is about 50 bytes for each entry, and two buffers. */
#ifndef JITREG_CACHE_STORE_H
#define JITREG_CACHE_STORE_H

#include "jitreg/base/map.h"

enum {
    JR_STORE_ENTRY_MAX = 1 << 17,
    JR_STORE_SIZE_MAX = 1 << 30,
    JR_STORE_VARIANTS = 4 /* entries under one key */
};

typedef struct {
    /* Both give false unless all of the bytes went. */
    bool (*read_old)(void *context, void *to, size_t size, uint64_t offset);
    bool (*append_to_new)(void *context, const void *from, size_t size);
    void *context;
} JrStoreFiles;

typedef struct JrStore JrStore;

/* `old_size` is 0 if there is no old file. The new one will take at most `size_limit` bytes. Gives
 * NULL if memory runs out. Reads the index, and nothing else. */
JrStore *jr_store_open(const JrAllocator *allocator, JrStoreFiles files, uint64_t identity,
                       uint64_t old_size, uint64_t size_limit);
void jr_store_close(JrStore *store);

/* Offers each sound entry under `key` to `fits`, until it gives true. The bytes last until the next
 * call on the store. An entry that was offered and never fitted is left out of the new file. */
bool jr_store_find(JrStore *store, uint64_t key,
                   bool (*fits)(void *context, const uint8_t *bytes, size_t size), void *context);

/* Does nothing if the entry, the key or the file has no room, or after a failed write. It cannot be
 * found until the next run. */
void jr_store_add(JrStore *store, uint64_t key, const void *bytes, size_t size);

/* Whether the old file has shown damage. From then on it counts as empty. */
bool jr_store_is_damaged(const JrStore *store);

typedef enum {
    JR_STORE_COMPLETE,  /* the new file may replace the old one */
    JR_STORE_UNCHANGED, /* it would gain less than 1 entry in 200, so it was not completed */
    JR_STORE_FAILED     /* a write failed, or memory ran out */
} JrStoreEnd;

/* Only jr_store_is_damaged and jr_store_close may follow. */
JrStoreEnd jr_store_finish(JrStore *store);

#endif
