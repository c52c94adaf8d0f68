/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The line and unwind records of jitdumps. */
#include "jitreg/core/channels/tables/dump_tables.h"

#include "jitreg/core/channels/files.h"
#include "jitreg/core/channels/intake.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/host/translations.h"
#include "jitreg/core/names/names.h"
#include "jitreg/core/unwind/code_tables.h"
#include "jitreg/debuginfo/records.h"

static JrRecords *dump_records(void **state)
{
    if (!*state)
        *state = jr_alloc(&jr_core_allocator, 1, sizeof(JrRecords));
    return *state;
}

static void dump_lines(JrIntake *file, void **state, JrCursor body)
{
    JrTables tables = jr_code_tables(file->path);
    jr_records_take_lines(dump_records(state), &tables, body);
}

static void dump_unwind(JrIntake *file, void **state, JrCursor body)
{
    JrTables tables = jr_code_tables(file->path);
    jr_records_take_unwind(dump_records(state), &tables, body);
}

static void dump_load(JrIntake *file, void **state, const JrSymbol *symbol,
                      JrAddition (*add)(JrIntake *file, const JrSymbol *symbol))
{
    const JrSlot *piece = NULL;
    bool is_old = false;
    jr_names_begin_addition();
    if (add) {
        JrAddition addition = add(file, symbol);
        if (addition.status == JR_REGISTRY_OK)
            piece = jr_registry_piece(jr_names_registry(), symbol->start);
        is_old = piece && !addition.is_new;
    }
    bool is_reload = is_old && ((const JitEntry *)piece->item)->source == jr_jitdump_channel.source;
    JrTables tables = jr_code_tables(file->path);
    jr_records_load(dump_records(state), &tables, symbol, piece, is_reload);
    /* Profilers take an instruction's line when they translate it. */
    if (is_old)
        jr_core_discard(symbol->start, symbol->end);
    jr_names_end_addition();
}

static void dump_drop(JrIntake *file, void **state)
{
    JrTables tables = jr_code_tables(file->path);
    jr_records_free(*state, &tables);
    jr_free(&jr_core_allocator, *state);
    *state = NULL;
}

void jr_dump_tables_start(void)
{
    static const JrDumpTableReader reader = {dump_lines, dump_unwind, dump_load, dump_drop};
    jr_intake_set_table_reader(&reader);
}
