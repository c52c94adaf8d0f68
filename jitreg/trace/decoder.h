/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decoding the file header and single operations. docs/format.md gives their meaning. */
#ifndef JITREG_TRACE_DECODER_H
#define JITREG_TRACE_DECODER_H

#include "jitreg/base/bytes.h"
#include "jitreg/base/cursor.h"
#include "jitreg/trace/format.h"

typedef enum {
    JR_READ_OK,
    JR_READ_EMPTY,
    JR_READ_NOT_A_TRACE,
    JR_READ_HEADER_CUT,
    JR_READ_HEADER_DAMAGED,
    JR_READ_TOO_NEW,       /* an unknown version, mode or clock */
    JR_READ_CHUNK_TOO_NEW, /* a chunk needs a later version */
    JR_READ_TOO_BIG,       /* past one of the format's limits */
    JR_READ_IO_ERROR,
    JR_READ_NO_MEMORY,
} JrReadStatus;

/* Judges the first bytes of a file: all of them, or at least sizeof(JrFileHeader). */
JrReadStatus jr_decode_header(const void *bytes, size_t size, JrFileHeader *header);

/* A packed operation is given as the JR_OP_ENTER or JR_OP_EXIT that it stands for. */
typedef struct {
    JrOp kind;
    uint64_t step;
    uint64_t first;  /* the function, thread, JrPause or JrRecordKind */
    uint64_t second; /* the stack or system call */
    JrCursor fields; /* of a record */
} JrOperation;

/* False at the end of the operations or at a zero byte, and, with `cursor->failed` set and
 * `cursor->offset` at its first byte, at an operation that is unknown or does not fit. */
bool jr_decode_operation(JrCursor *cursor, JrOperation *operation);

/* The next field of a record; 0 or empty when it is missing. A text is not NUL-terminated, and is
 * cut to JR_TEXT_MAX. */
static inline uint64_t jr_decode_number(JrCursor *fields)
{
    return jr_read_varint(fields);
}
const char *jr_decode_text(JrCursor *fields, size_t *size);

#define JR_BITS(word, shift, count) (((word) >> (shift)) & ((UINT64_C(1) << (count)) - 1))
#define JR_IS_PACKED(word, form) (JR_BITS(word, 0, form##_TAG_BITS) == form##_TAG)
#define JR_PACKED_STEP(word, form) JR_BITS(word, form##_TAG_BITS, form##_STEP_BITS)
#define JR_PACKED_FUNCTION(word, form)                                                             \
    JR_BITS(word, form##_TAG_BITS + form##_STEP_BITS, form##_FUNCTION_BITS)

/* For hot loops. `word` holds the next eight bytes. Each gives the size of the packed operation
 * that they start with, or 0 if they start with anything else. */
static inline size_t jr_decode_packed_exit(uint64_t word, uint64_t *step)
{
    if (JR_IS_PACKED(word, JR_EXIT1)) {
        *step = JR_PACKED_STEP(word, JR_EXIT1);
        return JR_EXIT1_SIZE;
    }
    *step = JR_PACKED_STEP(word, JR_EXIT2);
    return JR_IS_PACKED(word, JR_EXIT2) ? JR_EXIT2_SIZE : 0;
}

static inline size_t jr_decode_packed_enter(uint64_t word, uint64_t *step, uint64_t *function)
{
    if (JR_IS_PACKED(word, JR_ENTER3)) {
        *step = JR_PACKED_STEP(word, JR_ENTER3);
        *function = JR_PACKED_FUNCTION(word, JR_ENTER3);
        return JR_ENTER3_SIZE;
    }
    *step = JR_PACKED_STEP(word, JR_ENTER5);
    *function = JR_PACKED_FUNCTION(word, JR_ENTER5);
    return JR_IS_PACKED(word, JR_ENTER5) ? JR_ENTER5_SIZE : 0;
}

#endif
