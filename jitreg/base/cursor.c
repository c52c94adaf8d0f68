/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The one bounds-checked reader for all binary input. */
#include "jitreg/base/cursor.h"

#include "jitreg/base/varint.h"

const uint8_t *jr_read_bytes(JrCursor *cursor, uint64_t size)
{
    if (cursor->failed || size > cursor->size - cursor->offset) {
        cursor->failed = true;
        return NULL;
    }
    const uint8_t *start = cursor->bytes ? cursor->bytes + cursor->offset : NULL;
    cursor->offset += size;
    return start;
}

JrCursor jr_read_slice(JrCursor *cursor, uint64_t size)
{
    const uint8_t *start = jr_read_bytes(cursor, size);
    return cursor->failed ? (JrCursor){.failed = true} : jr_cursor(start, size);
}

void jr_seek(JrCursor *cursor, uint64_t offset)
{
    if (cursor->failed || offset > cursor->size)
        cursor->failed = true;
    else
        cursor->offset = offset;
}

static uint64_t cursor_read_fixed(JrCursor *cursor, size_t size)
{
    const uint8_t *bytes = jr_read_bytes(cursor, size);
    uint64_t value = 0;
    while (bytes && size--)
        value = value << 8 | bytes[size];
    return value;
}

uint8_t jr_read_u8(JrCursor *cursor)
{
    return (uint8_t)cursor_read_fixed(cursor, 1);
}

uint16_t jr_read_u16(JrCursor *cursor)
{
    return (uint16_t)cursor_read_fixed(cursor, 2);
}

uint32_t jr_read_u32(JrCursor *cursor)
{
    return (uint32_t)cursor_read_fixed(cursor, 4);
}

uint64_t jr_read_u64(JrCursor *cursor)
{
    return cursor_read_fixed(cursor, 8);
}

static uint64_t cursor_read_leb(JrCursor *cursor, bool is_signed)
{
    size_t left = jr_cursor_left(cursor);
    uint64_t value = 0;
    for (size_t i = 0; i < left && i < JR_VARINT_MAX; i++) {
        uint8_t byte = cursor->bytes[cursor->offset + i];
        value |= (uint64_t)(byte & 0x7F) << 7 * i;
        if (byte & 0x80)
            continue;
        bool last_possible = i == JR_VARINT_MAX - 1;
        if (last_possible && !is_signed && byte > 1)
            break;
        if (is_signed && !last_possible && (byte & 0x40))
            value |= UINT64_MAX << 7 * (i + 1);
        cursor->offset += i + 1;
        return value;
    }
    cursor->failed = true;
    return 0;
}

uint64_t jr_read_varint(JrCursor *cursor)
{
    return cursor_read_leb(cursor, false);
}

int64_t jr_read_signed_varint(JrCursor *cursor)
{
    return (int64_t)cursor_read_leb(cursor, true);
}

const char *jr_read_string(JrCursor *cursor, size_t *length)
{
    size_t left = jr_cursor_left(cursor);
    size_t size = 0;
    while (size < left && cursor->bytes[cursor->offset + size])
        size++;
    const char *text = (const char *)jr_read_bytes(cursor, size + 1);
    if (length)
        *length = text ? size : 0;
    return text;
}
