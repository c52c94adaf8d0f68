/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading a jitdump's line record.
 *
 * perf puts each function 0x40 bytes into an ELF file and once forgot to allow for that, so V8 and
 * LLVM add 0x40 to every address. That is believed only of a producer that looks like one of them,
 * or has a row past the end of its code; and never of one that has a row in the first 0x40 bytes,
 * or like Erlang a little earlier. */
#include "jitreg/debuginfo/records.h"

#include "jitreg/base/bytes.h"
#include "jitreg/registry/entry.h"

enum {
    RECORD_OVERWRITTEN = 16, /* bytes of a block that free() uses for itself */
    RECORD_TRIES_MAX = 8,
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

/* The file of all rows, where their own names of it are damaged. Otherwise all zeros. */
typedef struct {
    const char *path;
    size_t size;
} RecordFile;

static bool record_skip_damaged_name(JrCursor *body, RecordFile file)
{
    const uint8_t *name = jr_read_bytes(body, file.size + 1);
    size_t lost = file.size < RECORD_OVERWRITTEN ? file.size : RECORD_OVERWRITTEN;
    return name && name[file.size] == 0 &&
           jr_equal(name + lost, file.path + lost, file.size - lost);
}

static RecordRow record_read_row(JrCursor *body, uint64_t start, RecordFile file)
{
    RecordRow row = {.offset = (int64_t)(jr_read_u64(body) - start)};
    row.line = jr_read_u32(body);
    jr_read_u32(body); /* the discriminator */
    if (file.path) {
        body->failed |= !record_skip_damaged_name(body, file);
        row.path = file.path;
        row.path_size = file.size;
        return row;
    }
    row.path = jr_read_string(body, &row.path_size);
    if (row.path_size == 1 && row.path[0] == '\xff')
        row.path = NULL;
    return row;
}

/* Node 20 sometimes copies other memory in place of a file's name. */
static bool record_is_garbage(const RecordRow *row)
{
    for (size_t i = 0; row->path && i < row->path_size; i++) {
        if ((uint8_t)row->path[i] < ' ')
            return true;
    }
    return row->line > JR_LINE_MAX;
}

static const char *record_check(JrRecords *records, JrCursor body, const JrSlot *piece,
                                RecordFile mended)
{
    int64_t lowest = INT64_MAX;
    int64_t highest = INT64_MIN;
    for (uint64_t left = jr_read_u64(&body); left > 0 && !body.failed; left--) {
        RecordRow row = record_read_row(&body, piece->start, mended);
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

/* Node 20 frees a file's name before it writes it into each row, which keeps its size but not its
 * first bytes. The function's name ends in " FILE:LINE:COLUMN", so that file is tried instead. */
static RecordFile record_mend(JrRecords *records, JrCursor body, const JrSlot *piece)
{
    const char *name = ((const JitEntry *)piece->item)->name;
    size_t end = jr_length(name);
    for (int number = 0; number < 2; number++) {
        while (end > 0 && name[end - 1] >= '0' && name[end - 1] <= '9')
            end--;
        if (end == 0 || name[--end] != ':')
            return (RecordFile){0};
    }
    /* The file's name may hold spaces too. */
    for (size_t start = 1, tries = 0; start < end && tries < RECORD_TRIES_MAX; start++) {
        RecordFile file = {name + start, end - start};
        if (name[start - 1] != ' ')
            continue;
        if (!record_check(records, body, piece, file))
            return file;
        tries++;
    }
    return (RecordFile){0};
}

const char *jr_record_apply_lines(JrRecords *records, JrLines *lines, JrCursor body,
                                  const JrSlot *piece)
{
    RecordFile mended = {0};
    const char *cause = record_check(records, body, piece, mended);
    if (cause && records->bias == JR_BIAS_PRESENT)
        mended = record_mend(records, body, piece);
    cause = mended.path ? NULL : cause;
    int64_t bias = records->bias == JR_BIAS_PRESENT ? RECORD_BIAS : 0;
    uint32_t file = 0;
    uint64_t left = cause ? 0 : jr_read_u64(&body);
    RecordRow row = record_read_row(&body, piece->start, mended);
    /* The first row also takes any prologue before it, so that the function has a position. */
    for (uint64_t start = piece->start; left > 0 && !cause; left--) {
        RecordRow next = record_read_row(&body, piece->start, mended);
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
