/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A table of address ranges, sorted by start and then by end, and binary-searched in two levels:
 * a sorted directory of sorted blocks. A change moves at most one block's slots, where one flat
 * array would move them all. */
#ifndef JITREG_REGISTRY_TABLE_H
#define JITREG_REGISTRY_TABLE_H

#include <stdint.h>

#include "jitreg/base/alloc.h"

typedef struct {
    uint64_t start;
    uint64_t end;
    void *item;
} JrSlot;

enum {
    JR_TABLE_BLOCK_SLOTS = 256,
    JR_TABLE_RESERVE = 2 /* insertions that one jr_table_reserve pays for */
};

typedef struct JrTableBlock JrTableBlock;

typedef struct {
    uint64_t start; /* of the block's first slot */
    JrTableBlock *block;
} JrTableRow;

/* All zeros is an empty table. */
typedef struct {
    JrTableRow *rows; /* the directory; it lies within `store`, so that either end can grow */
    size_t row_count;
    JrTableRow *store;
    size_t store_size;
    JrTableBlock *spares[JR_TABLE_RESERVE];
    size_t spare_count;
    size_t count;
} JrTable;

/* A slot's place, or the place after the last slot. Insertions and removals invalidate it. */
typedef struct {
    size_t row;
    size_t index;
} JrPlace;

/* The place of the first slot that does not sort before (start, end). */
JrPlace jr_table_seek(const JrTable *table, uint64_t start, uint64_t end);

/* For a table of disjoint ranges: the place of the first one that ends after `address`. */
JrPlace jr_table_seek_address(const JrTable *table, uint64_t address);

/* NULL after the last slot. */
const JrSlot *jr_table_at(const JrTable *table, JrPlace place);

/* `place` must hold a slot. */
JrPlace jr_table_next(const JrTable *table, JrPlace place);

/* A slot must come before `place`. */
JrPlace jr_table_previous(const JrTable *table, JrPlace place);

/* Lets the next JR_TABLE_RESERVE insertions succeed. False when memory runs out. */
bool jr_table_reserve(JrTable *table, const JrAllocator *allocator);

/* Adds a slot, whose range is new, at its place in the order. Needs a jr_table_reserve. */
void jr_table_insert(JrTable *table, JrPlace place, JrSlot slot);

/* Overwrites the slot at `place` with one that keeps the order. */
void jr_table_replace(JrTable *table, JrPlace place, JrSlot slot);

/* Gives the place of the slot that followed. Never allocates, and keeps what was reserved. */
JrPlace jr_table_remove(JrTable *table, const JrAllocator *allocator, JrPlace place);

/* Leaves an empty table. The items are the caller's. */
void jr_table_free(JrTable *table, const JrAllocator *allocator);

#endif
