/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ways in which DWARF writes lengths, offsets and pointers. */
#include "jitreg/debuginfo/dwarf/encoding.h"

enum {
    POINTER_ULEB = 0x01,
    POINTER_U16,
    POINTER_U32,
    POINTER_U64,
    POINTER_SLEB = 0x09,
    POINTER_S16,
    POINTER_S32,
    POINTER_S64
};

static bool encoding_read_value(JrCursor *cursor, uint8_t format, uint64_t *value)
{
    switch (format) {
    case JR_POINTER_ABSOLUTE:
    case POINTER_U64:
    case POINTER_S64:
        *value = jr_read_u64(cursor);
        return true;
    case POINTER_ULEB:
        *value = jr_read_varint(cursor);
        return true;
    case POINTER_SLEB:
        *value = (uint64_t)jr_read_signed_varint(cursor);
        return true;
    case POINTER_U16:
        *value = jr_read_u16(cursor);
        return true;
    case POINTER_S16:
        *value = (uint64_t)(int16_t)jr_read_u16(cursor);
        return true;
    case POINTER_U32:
        *value = jr_read_u32(cursor);
        return true;
    case POINTER_S32:
        *value = (uint64_t)(int32_t)jr_read_u32(cursor);
        return true;
    default:
        return false;
    }
}

bool jr_read_pointer(JrCursor *cursor, uint8_t encoding, const JrPointerBases *bases,
                     uint64_t *pointer)
{
    uintptr_t field = (uintptr_t)cursor->bytes + cursor->offset;
    if (!encoding_read_value(cursor, encoding & JR_POINTER_FORMAT_MASK, pointer))
        return false;
    switch (encoding & ~JR_POINTER_FORMAT_MASK) {
    case JR_POINTER_ABSOLUTE:
        return true;
    case JR_POINTER_PC_RELATIVE:
        *pointer += bases->address + (field - (uintptr_t)bases->bytes);
        return true;
    case JR_POINTER_TEXT_RELATIVE:
        *pointer += bases->text;
        return bases->text != 0;
    default:
        return false;
    }
}

JrCursor jr_read_unit(JrCursor *cursor, bool *is_64_bit)
{
    uint64_t length = jr_read_u32(cursor);
    *is_64_bit = length == UINT32_MAX;
    if (*is_64_bit)
        length = jr_read_u64(cursor);
    return jr_read_slice(cursor, length);
}

JrCursor jr_element(JrCursor section, uint64_t base, uint64_t index, bool is_64_bit)
{
    jr_seek(&section, base);
    section.failed |= index > UINT32_MAX;
    jr_read_bytes(&section, index * (is_64_bit ? 8 : 4));
    return section;
}
