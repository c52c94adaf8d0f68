/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The line and unwind records of one jitdump. They come before the load records of their code,
 * sometimes in batches, so they wait here. */
#ifndef JITREG_DEBUGINFO_RECORDS_H
#define JITREG_DEBUGINFO_RECORDS_H

#include "jitreg/debuginfo/tables.h"
#include "jitreg/debuginfo/v8_records.h"
#include "jitreg/registry/published.h"

enum {
    JR_RECORDS_WAITING_MAX = 256 << 20 /* bytes of line records */
};

typedef struct {
    size_t size;
    uint8_t bytes[];
} JrHeldBody;

/* Whether the producer adds 0x40 to the address of each line. */
typedef enum {
    JR_BIAS_UNKNOWN,
    JR_BIAS_PRESENT,
    JR_BIAS_ABSENT
} JrBias;

/* All zeros is the start of a file. Every call on it takes the same tables. */
typedef struct {
    JrMap lines; /* JrHeldBody, by the address of their code */
    size_t line_bytes;
    JrBias bias;
    JrV8Scripts scripts;
    JrHeldBody *unwind;
    JrSteps rules; /* of the last unwind record, for loads yet to come */
} JrRecords;

/* `body` is what follows a record's prefix. It has failed already if that was too large to keep. */
void jr_records_take_lines(JrRecords *records, const JrTables *tables, JrCursor body);
void jr_records_take_unwind(JrRecords *records, const JrTables *tables, JrCursor body);

/* Call it for each load record. `piece` is what that became in the registry, or NULL if it was
 * ignored. `is_reload` says that an earlier load had made that entry, whose tables are now void. */
void jr_records_load(JrRecords *records, const JrTables *tables, const JrSymbol *load,
                     const JrSlot *piece, bool is_reload);

/* Leaves the start of a file. */
void jr_records_free(JrRecords *records, const JrTables *tables);

/* For records.c. Both give NULL, or why the record was dropped. */
const char *jr_record_apply_lines(JrRecords *records, JrLines *lines, JrCursor body,
                                  const JrSlot *piece);
const char *jr_record_find_frames(JrCursor body, uint64_t start, uint64_t end, JrFrames *frames);

#endif
