/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decoding the file header and single operations. */
#include "jitreg/trace/decoder.h"

#include "jitreg/base/text.h"

JrReadStatus jr_decode_header(const void *bytes, size_t size, JrFileHeader *header)
{
    jr_zero(header, sizeof *header);
    if (size == 0)
        return JR_READ_EMPTY;
    if (!jr_equal(bytes, JR_TRACE_MAGIC, size < sizeof header->magic ? size : sizeof header->magic))
        return JR_READ_NOT_A_TRACE;
    if (size < sizeof *header)
        return JR_READ_HEADER_CUT;
    jr_copy(header, bytes, sizeof *header);
    /* A later version may keep its checksum elsewhere. */
    if (header->version > JR_TRACE_VERSION)
        return JR_READ_TOO_NEW;
    if (header->checksum != jr_trace_checksum(bytes, offsetof(JrFileHeader, checksum)) ||
        header->version == 0 || header->header_size < sizeof *header)
        return JR_READ_HEADER_DAMAGED;
    return header->mode > JR_MODE_LAST || header->clock > JR_CLOCK_CPU ? JR_READ_TOO_NEW
                                                                       : JR_READ_OK;
}

static bool decode_packed(JrCursor *cursor, uint64_t word, JrOperation *operation)
{
    size_t size = jr_decode_packed_exit(word, &operation->step);
    operation->kind = size ? JR_OP_EXIT : JR_OP_ENTER;
    if (!size)
        size = jr_decode_packed_enter(word, &operation->step, &operation->first);
    jr_read_bytes(cursor, size);
    return size != 0;
}

static void decode_long(JrCursor *cursor, JrOperation *operation)
{
    *operation = (JrOperation){.kind = (JrOp)jr_read_u8(cursor)};
    switch (operation->kind) {
    case JR_OP_RECORD:
        operation->first = jr_read_varint(cursor);
        operation->fields = jr_read_slice(cursor, jr_read_varint(cursor));
        break;
    case JR_OP_INHERIT:
        operation->first = jr_read_varint(cursor);
        break;
    case JR_OP_STEP:
    case JR_OP_EXIT:
        operation->step = jr_read_varint(cursor);
        break;
    case JR_OP_ENTER:
    case JR_OP_JUMP:
        operation->step = jr_read_varint(cursor);
        operation->first = jr_read_varint(cursor);
        break;
    case JR_OP_SWITCH:
    case JR_OP_PAUSE:
        operation->step = jr_read_varint(cursor);
        operation->first = jr_read_varint(cursor);
        operation->second = jr_read_varint(cursor);
        break;
    default:
        cursor->failed = true;
    }
}

bool jr_decode_operation(JrCursor *cursor, JrOperation *operation)
{
    size_t left = jr_cursor_left(cursor);
    size_t start = cursor->offset;
    if (left == 0 || cursor->bytes[start] == JR_OP_NONE)
        return false;
    uint64_t word = 0;
    if (left >= sizeof word)
        word = jr_load64(cursor->bytes + start);
    else
        jr_copy(&word, cursor->bytes + start, left);
    operation->first = operation->second = 0;
    if (!decode_packed(cursor, word, operation))
        decode_long(cursor, operation);
    if (cursor->failed)
        cursor->offset = start;
    return !cursor->failed;
}

const char *jr_decode_text(JrCursor *fields, size_t *size)
{
    uint64_t stated = jr_read_varint(fields);
    const char *text = (const char *)jr_read_bytes(fields, stated);
    *size = text ? jr_text_cut(text, stated, JR_TEXT_MAX) : 0;
    return text ? text : "";
}
