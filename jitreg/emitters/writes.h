/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What each of the guest's stores does to the cells.
 *
 * A *move* stores bytes just as they were loaded. It may be part of a copy, which must keep their
 * writers. Or it may put a field, such as a constant from the parser, into an instruction, and then
 * the mover is the writer. It counts as a copy if it is wider than a word, if its bytes have
 * several writers, or if it belongs to a *run*: moves by the same distance, whose bytes touch. */
#ifndef JITREG_EMITTERS_WRITES_H
#define JITREG_EMITTERS_WRITES_H

#include "jitreg/emitters/cells.h"

enum {
    JR_WRITE_WORD = 8,
    JR_WRITE_MAX = 16,
    JR_WRITTEN_MAX = 32,
};

/* A store that has been made. */
typedef struct {
    uint64_t address;
    size_t size; /* from 1 to JR_WRITE_MAX */
    const uint8_t *bytes;
    uint32_t writer;
} JrWrite;

typedef struct {
    uint64_t distance;
    uint64_t low, high; /* the bytes that it has written; both 0 if there is no run */
    /* Of its latest move. */
    uint64_t address;
    size_t size;
    uint32_t lone_writer; /* if that was its only one, and did not count as a copy; else 0 */
    JrCell carried[JR_WRITE_WORD];    /* what a lone move would have written as a copy */
    JrCell overwritten[JR_WRITE_MAX]; /* only if the distance is short */
} JrMoveRun;

/* Set up `cells` and zero the rest. */
typedef struct {
    JrMoveRun runs[2];
    size_t older;
    JrCells cells;
} JrWrites;

/* The bytes were computed. */
static inline void jr_writes_store(JrWrites *writes, JrWrite write)
{
    JrCell cells[JR_WRITE_MAX];
    for (size_t i = 0; i < write.size; i++)
        cells[i] = jr_cell(write.writer, write.bytes[i]);
    jr_cells_write(&writes->cells, write.address, write.size, cells);
}

/* They were computed after reading those that they replace. The ones that stay the same keep their
 * writer.
 */
void jr_writes_amend(JrWrites *writes, JrWrite write);

/* They were loaded from `from`. `loaded` has the cells that were there then, or is NULL if no more
 * than the run's latest move can have changed them since. The size is a power of two. */
void jr_writes_move(JrWrites *writes, const JrWrite *write, uint64_t from, const JrCell *loaded);

/* Later moves begin new runs. */
static inline void jr_writes_end_runs(JrWrites *writes)
{
    for (size_t i = 0; i < JR_COUNT(writes->runs); i++)
        writes->runs[i].low = writes->runs[i].high = 0;
}

/* Gives the writer of each of up to JR_WRITTEN_MAX bytes, which memory holds now. All are foreign
 * if one was changed unseen, since the others may only happen to be the same. */
void jr_writes_find(JrWrites *writes, uint64_t address, size_t size, const uint8_t *bytes,
                    uint32_t *writers);

#endif
