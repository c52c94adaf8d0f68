/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The line and unwind records of a followed jitdump. */
#include "jitreg/core/channels/follow.h"
#include "jitreg/core/unwind/tables.h"

void jr_intake_lines(void *context, JrCursor body)
{
    JrStream *stream = context;
    JrTables tables = jr_core_tables(stream->file->path);
    jr_records_take_lines(&stream->records, &tables, body);
}

void jr_intake_unwind(void *context, JrCursor body)
{
    JrStream *stream = context;
    JrTables tables = jr_core_tables(stream->file->path);
    jr_records_take_unwind(&stream->records, &tables, body);
}

void jr_intake_load(JrStream *stream, const JrSymbol *symbol,
                    void (*add)(JrFollower *file, const JrSymbol *symbol))
{
    JrFollower *file = stream->file;
    ULong accepted = file->tally.names;
    ULong created = VG_(jit_source_entries)(JitSourceJitdump);
    jr_core_hold_addition();
    if (add)
        add(file, symbol);
    const JrSlot *piece =
        file->tally.names > accepted ? jr_registry_piece(jr_core_registry(), symbol->start) : NULL;
    bool is_old = piece && VG_(jit_source_entries)(JitSourceJitdump) == created;
    bool is_reload = is_old && ((const JitEntry *)piece->item)->source == JR_SOURCE_JITDUMP;
    JrTables tables = jr_core_tables(stream->file->path);
    jr_records_load(&stream->records, &tables, symbol, piece, is_reload);
    /* Profilers take an instruction's line when they translate it. */
    if (is_old)
        jr_core_discard(symbol->start, symbol->end);
    jr_core_announce_addition();
}

void jr_intake_drop_records(void *context)
{
    JrStream *stream = context;
    JrTables tables = jr_core_tables(stream->file->path);
    jr_records_free(&stream->records, &tables);
}
