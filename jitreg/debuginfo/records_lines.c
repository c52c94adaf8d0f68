/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading a jitdump's line record.
 *
 * perf puts each function 0x40 bytes into an ELF file and once forgot to allow for that, so V8 and
 * LLVM add 0x40 to every address. That is believed only of a producer that looks like one of them,
 * or has a row past the end of its code; and never of one that has a row in the first 0x40 bytes,
 * or like Erlang a little earlier. */
#include "jitreg/debuginfo/records.h"

enum {
    RECORD_BIAS = 0x40,
    RECORD_ALIGNMENT = 8,
    RECORD_LEAD_MAX = 4096 /* how far before its code a row may begin */
};

typedef struct {
    int64_t offset; /* from the code's start, with the bias */
    uint32_t line;
    const char *path; /* NULL if it is the last row's */
    size_t path_size;
} RecordRow;

static RecordRow record_read_row(JrCursor *body, uint64_t start)
{
    RecordRow row = {.offset = (int64_t)(jr_read_u64(body) - start)};
    row.line = jr_read_u32(body);
    jr_read_u32(body); /* the discriminator */
    row.path = jr_read_string(body, &row.path_size);
    if (row.path_size == 1 && row.path[0] == '\xff')
        row.path = NULL;
    return row;
}

/* What v8_records.h could not mend. */
static bool record_is_garbage(const RecordRow *row)
{
    for (size_t i = 0; row->path && i < row->path_size; i++) {
        if ((uint8_t)row->path[i] < ' ')
            return true;
    }
    return row->line > JR_LINE_MAX;
}

static const char *record_check(JrRecords *records, JrCursor body, const JrSlot *piece)
{
    int64_t lowest = INT64_MAX;
    int64_t highest = INT64_MIN;
    for (uint64_t left = jr_read_u64(&body); left > 0 && !body.failed; left--) {
        RecordRow row = record_read_row(&body, piece->start);
        if (record_is_garbage(&row))
            return "a file name or line is garbage";
        lowest = row.offset < lowest ? row.offset : lowest;
        highest = row.offset > highest ? row.offset : highest;
    }
    if (body.failed || jr_cursor_left(&body) >= RECORD_ALIGNMENT)
        return "its rows do not match its size";
    int64_t size = (int64_t)(piece->end - piece->start);
    JrBias bias = records->bias;
    if (lowest < RECORD_BIAS)
        bias = JR_BIAS_ABSENT;
    else if (highest > size && bias == JR_BIAS_UNKNOWN)
        bias = JR_BIAS_PRESENT;
    if (lowest < -RECORD_LEAD_MAX || highest > size + (bias == JR_BIAS_PRESENT ? RECORD_BIAS : 0))
        return "a row lies outside the code";
    records->bias = bias;
    return NULL;
}

const char *jr_record_apply_lines(JrRecords *records, JrLines *lines, JrCursor body,
                                  const JrSlot *piece)
{
    const char *cause = record_check(records, body, piece);
    int64_t bias = records->bias == JR_BIAS_PRESENT ? RECORD_BIAS : 0;
    uint32_t file = 0;
    uint64_t left = cause ? 0 : jr_read_u64(&body);
    RecordRow row = record_read_row(&body, piece->start);
    /* The first row also takes any prologue before it, so that the function has a position. */
    for (uint64_t start = piece->start; left > 0 && !cause; left--) {
        RecordRow next = record_read_row(&body, piece->start);
        uint64_t end = piece->end;
        if (left > 1)
            end = piece->start + (uint64_t)(next.offset > bias ? next.offset - bias : 0);
        if (row.path)
            file = 0;
        if (row.path && row.path_size > 0)
            cause = jr_lines_add_file(lines, row.path, row.path_size, &file);
        if (!cause)
            cause = jr_lines_set(lines, piece, start, end, file, file ? row.line : 0);
        start = end;
        row = next;
    }
    return cause;
}
