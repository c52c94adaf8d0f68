/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells copies from other stores. */
#include "jitreg/emitters/writes.h"

/* Each size gets code of its own, since the guest moves words all the time. */
#define SPECIALISED static inline __attribute__((always_inline))

void jr_writes_amend(JrWrites *writes, JrWrite write)
{
    JrCell cells[JR_WRITE_MAX] = {0};
    jr_cells_read(&writes->cells, write.address, write.size, cells);
    for (size_t i = 0; i < write.size; i++) {
        /* A foreign byte may or may not have changed. */
        if (!jr_cell_holds(cells[i], write.bytes[i]) &&
            jr_cell_writer(cells[i]) != JR_WRITER_FOREIGN)
            cells[i] = jr_cell(write.writer, write.bytes[i]);
    }
    jr_cells_write(&writes->cells, write.address, write.size, cells);
}

static bool may_overlap(uint64_t distance)
{
    return distance + JR_WRITE_MAX < (uint64_t)2 * JR_WRITE_MAX;
}

/* A short memmove loads all before it stores any, and so overwrites the source of its last move. */
static void recall_source(const JrMoveRun *run, const JrWrite *write, JrCell *cells)
{
    for (size_t i = 0; i < write->size; i++) {
        uint64_t at = write->address - run->distance + i - run->address;
        if (at < run->size && (jr_cell_writer(run->overwritten[at]) < JR_WRITER_FIRST ||
                               jr_cell_holds(run->overwritten[at], write->bytes[i])))
            cells[i] = run->overwritten[at];
    }
}

/* The run's first move has turned out to be a copy. What was written over it since stays. */
static void carry_late(JrCells *map, JrMoveRun *run)
{
    JrCell cells[JR_WRITE_WORD];
    jr_cells_read(map, run->address, run->size, cells);
    for (size_t i = 0; i < run->size; i++) {
        if (jr_cell_writer(cells[i]) != run->lone_writer || !jr_cell_writer(run->carried[i]))
            continue;
        cells[i] = jr_cell_holds(run->carried[i], (uint8_t)cells[i])
                       ? run->carried[i]
                       : jr_cell(JR_WRITER_FOREIGN, 0);
    }
    jr_cells_write(map, run->address, run->size, cells);
    run->lone_writer = 0;
}

/* A field is written in one go, and code piece by piece. Anything may follow the code. */
SPECIALISED bool is_assembled(const JrCell *cells, const uint8_t *bytes, size_t size)
{
    JrCell differences = 0;
    for (size_t i = 0; i < size; i++)
        differences |= cells[i] ^ cells[0];
    if (JR_LIKELY(!jr_cell_writer(differences)))
        return false;
    for (size_t i = 0; i < size && jr_cell_holds(cells[i], bytes[i]); i++) {
        if (jr_cell_writer(cells[i] ^ cells[0]))
            return true;
    }
    return false;
}

/* Gives the run that the move continues, or NULL. `cells` is NULL if they are known to be right. */
SPECIALISED JrMoveRun *join_runs(JrWrites *writes, const JrWrite *write, uint64_t distance,
                                 JrCell *cells)
{
    JrMoveRun *found = NULL;
    for (JrMoveRun *run = writes->runs; run < writes->runs + JR_COUNT(writes->runs); run++) {
        if (JR_LIKELY(run->distance != distance) || write->address > run->high ||
            write->address + write->size < run->low)
            continue;
        if (cells && may_overlap(distance))
            recall_source(run, write, cells);
        if (run->lone_writer)
            carry_late(&writes->cells, run);
        found = run;
    }
    return found;
}

SPECIALISED void move(JrWrites *writes, const JrWrite *write, size_t size, uint64_t from,
                      const JrCell *loaded)
{
    const uint64_t address = write->address;
    const uint64_t distance = address - from;
    JrCell cells[JR_WRITE_MAX];
    if (loaded)
        jr_copy(cells, loaded, size * sizeof *cells);
    else
        jr_cells_read(&writes->cells, from, size, cells);
    JrMoveRun *run = join_runs(writes, write, distance, loaded ? NULL : cells);
    bool is_copy = run || size > JR_WRITE_WORD || is_assembled(cells, write->bytes, size);
    if (!run) {
        run = &writes->runs[writes->older];
        run->distance = distance;
        run->low = run->high = address;
    }
    writes->older = run == writes->runs;
    run->low = address < run->low ? address : run->low;
    run->high = address + size > run->high ? address + size : run->high;
    run->address = address;
    run->size = size;
    run->lone_writer = is_copy ? 0 : write->writer;
    if (may_overlap(distance))
        jr_cells_read(&writes->cells, address, size, run->overwritten);
    if (!is_copy) {
        jr_copy(run->carried, cells, size * sizeof *cells);
        jr_writes_store(writes, (JrWrite){address, size, write->bytes, write->writer});
        return;
    }
    for (size_t i = 0; i < size; i++)
        cells[i] = jr_cell_writer(cells[i]) ? cells[i] : jr_cell(write->writer, write->bytes[i]);
    jr_cells_write(&writes->cells, address, size, cells);
}

void jr_writes_move(JrWrites *writes, const JrWrite *write, uint64_t from, const JrCell *loaded)
{
    if (write->size == 8)
        move(writes, write, 8, from, loaded);
    else if (write->size == 4)
        move(writes, write, 4, from, loaded);
    else if (write->size == 2)
        move(writes, write, 2, from, loaded);
    else if (write->size == 1)
        move(writes, write, 1, from, loaded);
    else
        move(writes, write, JR_WRITE_MAX, from, loaded);
}

void jr_writes_find(JrWrites *writes, uint64_t address, size_t size, const uint8_t *bytes,
                    uint32_t *writers)
{
    JrCell cells[JR_WRITTEN_MAX] = {0};
    jr_cells_read(&writes->cells, address, size, cells);
    bool was_changed = false;
    for (size_t i = 0; i < size; i++)
        was_changed |=
            jr_cell_writer(cells[i]) >= JR_WRITER_FIRST && !jr_cell_holds(cells[i], bytes[i]);
    for (size_t i = 0; i < size; i++)
        writers[i] =
            was_changed || !jr_cell_writer(cells[i]) ? JR_WRITER_FOREIGN : jr_cell_writer(cells[i]);
}
