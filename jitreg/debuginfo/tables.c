/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What concerns lines and unwind rules alike. */
#include "jitreg/debuginfo/tables.h"

void jr_tables_report(const JrTables *tables, const char *part, JrProblem problem)
{
    if (problem.cause)
        tables->drop(tables->context, part, problem);
}

void jr_tables_add_frames(const JrTables *tables, const char *part, JrSteps *steps,
                          const JrFrames *frames)
{
    JrUnwindResult result = jr_unwind_add(tables->unwind, steps, frames);
    jr_tables_report(tables, part, result.problem);
    if (!result.problem.cause && result.met_unsupported)
        jr_tables_report(tables, part, (JrProblem){JR_CAUSE_UNSUPPORTED_RULE, 0});
}

void jr_tables_prepare_move(const JrTables *tables, const JitEntry *entry)
{
    JrUnwind *unwind = tables->unwind;
    jr_steps_set(&unwind->lifted, 0, UINT64_MAX, 0);
    /* Piece by piece, since the rules of covered parts are those of newer code. */
    const JrTable *live = &tables->lines->registry->live;
    JrPlace place = jr_table_seek(live, entry->start, 0);
    for (size_t left = entry->pieces; left > 0; place = jr_table_next(live, place)) {
        const JrSlot *piece = jr_table_at(live, place);
        if (piece->item != entry)
            continue;
        jr_steps_copy(&unwind->lifted, piece->start - entry->start, &unwind->described,
                      piece->start, piece->end);
        /* The entry lives on, and may be given other lines in its new place. */
        jr_lines_preserve(tables->lines, piece, piece->start, piece->end);
        left--;
    }
}
