/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pairing a jitdump's line and unwind records with its loads. */
#include "jitreg/debuginfo/records.h"

#include "jitreg/base/bytes.h"

static const char records_line_part[] = "line record";
static const char records_unwind_part[] = "unwind record";
static const char records_too_large[] = "it is past the limit of 64 MiB";

static JrHeldBody *records_copy(const JrTables *tables, JrCursor body)
{
    size_t size = jr_cursor_left(&body);
    JrHeldBody *record = jr_alloc(jr_tables_allocator(tables), 1, sizeof *record + size);
    if (record) {
        record->size = size;
        jr_copy(record->bytes, jr_read_bytes(&body, size), size);
    }
    return record;
}

/* NULL if none waits for that code. The caller frees it. */
static JrHeldBody *records_remove_lines(JrRecords *records, uint64_t start)
{
    JrHeldBody *record = (JrHeldBody *)(uintptr_t)jr_map_remove(&records->lines, start);
    records->line_bytes -= record ? record->size : 0;
    return record;
}

static const char *records_keep_lines(JrRecords *records, const JrTables *tables, JrCursor body)
{
    const JrAllocator *allocator = jr_tables_allocator(tables);
    if (body.failed)
        return records_too_large;
    uint64_t start = jr_read_u64(&body);
    if (body.failed)
        return "it is cut off";
    jr_free(allocator, records_remove_lines(records, start));
    if (jr_cursor_left(&body) > JR_RECORDS_WAITING_MAX - records->line_bytes)
        return "256 MiB of line records are waiting for their code";
    JrHeldBody *record = records_copy(tables, body);
    if (!record || !jr_map_put(&records->lines, allocator, start, (uintptr_t)record)) {
        jr_free(allocator, record);
        return JR_CAUSE_NO_MEMORY;
    }
    records->line_bytes += record->size;
    return NULL;
}

void jr_records_take_lines(JrRecords *records, const JrTables *tables, JrCursor body)
{
    jr_tables_report(tables, records_line_part,
                     (JrProblem){records_keep_lines(records, tables, body), 0});
}

void jr_records_take_unwind(JrRecords *records, const JrTables *tables, JrCursor body)
{
    jr_free(jr_tables_allocator(tables), records->unwind);
    records->unwind = body.failed ? NULL : records_copy(tables, body);
    if (!records->unwind)
        jr_tables_report(tables, records_unwind_part,
                         (JrProblem){body.failed ? records_too_large : JR_CAUSE_NO_MEMORY, 0});
}

/* Only the first load after an unwind record tells where its data is meant to lie. */
static void records_read_unwind(JrRecords *records, const JrTables *tables, const JrSlot *piece)
{
    JrFrames frames = {.machine = tables->machine};
    const char *cause =
        jr_record_find_frames(jr_cursor(records->unwind->bytes, records->unwind->size),
                              piece->start, piece->end, &frames);
    jr_tables_report(tables, records_unwind_part, (JrProblem){cause, 0});
    jr_steps_set(&records->rules, 0, UINT64_MAX, 0);
    if (!cause)
        jr_tables_add_frames(tables, records_unwind_part, &records->rules, &frames);
}

static void records_give_rules(JrRecords *records, const JrTables *tables, const JrSlot *piece,
                               bool is_reload)
{
    records->rules.pool = tables->unwind->described.pool;
    if (records->unwind)
        records_read_unwind(records, tables, piece);
    /* What another source said of this code stays, unless we know better. */
    if (!is_reload && jr_steps_are_zero(&records->rules, piece->start, piece->end))
        return;
    if (!jr_steps_copy(&tables->unwind->described, piece->start, &records->rules, piece->start,
                       piece->end) ||
        !jr_steps_set(&records->rules, piece->start, piece->end, 0))
        jr_tables_report(tables, records_unwind_part, (JrProblem){JR_CAUSE_NO_MEMORY, 0});
}

void jr_records_load(JrRecords *records, const JrTables *tables, const JrSymbol *load,
                     const JrSlot *piece, bool is_reload)
{
    JrHeldBody *lines = records_remove_lines(records, load->start);
    if (load->hints_at_bias && records->bias == JR_BIAS_UNKNOWN)
        records->bias = JR_BIAS_PRESENT;
    if (load->hints_at_bias)
        jr_v8_mend(&records->scripts, jr_tables_allocator(tables), load,
                   lines ? lines->bytes : NULL, lines ? lines->size : 0);
    if (piece) {
        const char *cause =
            is_reload ? jr_lines_set(tables->lines, piece, piece->start, piece->end, 0, 0) : NULL;
        if (is_reload && !cause)
            cause = jr_inlines_renew(tables->inlines, piece);
        if (lines && !cause)
            cause = jr_record_apply_lines(records, tables->lines,
                                          jr_cursor(lines->bytes, lines->size), piece);
        jr_tables_report(tables, records_line_part, (JrProblem){cause, 0});
        records_give_rules(records, tables, piece, is_reload);
    }
    jr_free(jr_tables_allocator(tables), lines);
    jr_free(jr_tables_allocator(tables), records->unwind);
    records->unwind = NULL;
}

void jr_records_free(JrRecords *records, const JrTables *tables)
{
    const JrAllocator *allocator = jr_tables_allocator(tables);
    for (size_t i = 0; i < records->lines.capacity; i++)
        jr_free(allocator, (void *)(uintptr_t)records->lines.slots[i].value);
    jr_map_free(&records->lines, allocator);
    jr_v8_scripts_free(&records->scripts, allocator);
    jr_free(allocator, records->unwind);
    if (records->rules.pool)
        jr_steps_free(&records->rules);
    *records = (JrRecords){0};
}
