/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/trace/values.h"

#include "jitreg/trace/decoder.h"

JrValues *jr_values_copy(const JrAllocator *allocator, const JrValues *values)
{
    JrValues *copy = values ? jr_alloc(allocator, 1, jr_values_size(values->count)) : NULL;
    if (copy)
        jr_copy(copy, values, jr_values_size(values->count));
    return copy;
}

static bool is_narrow(uint64_t type)
{
    return type == JR_TYPE_I32 || type == JR_TYPE_U32 || type == JR_TYPE_F32;
}

JrFields jr_values_record(const JrValues *values, size_t index, JrRecordKind kind)
{
    const JrValue *value = &values->items[index];
    uint64_t bits = is_narrow(value->type) ? (uint32_t)value->bits : value->bits;
    return (JrFields){kind,
                      5,
                      {index, values->count, value->type, bits, value->state},
                      {value->type == JR_TYPE_STR ? value->text : NULL}};
}

bool jr_values_add(JrValues *values, JrCursor *fields)
{
    uint64_t index = jr_decode_number(fields);
    uint64_t count = jr_decode_number(fields);
    uint64_t type = jr_decode_number(fields);
    uint64_t bits = jr_decode_number(fields);
    uint64_t state = jr_decode_number(fields);
    size_t size = 0;
    const char *text = jr_decode_text(fields, &size);
    if ((index && index != values->count) || index >= count || count > JR_ARGUMENTS_MAX ||
        type == JR_TYPE_VOID || type > JR_TYPE_STR || state > JR_VALUE_BAD_POINTER ||
        (type != JR_TYPE_STR && state > JR_VALUE_UNREADABLE)) {
        values->count = 0;
        return false;
    }
    JrValue *value = &values->items[index];
    value->bits = is_narrow(type) ? (uint32_t)bits : bits;
    value->type = (uint8_t)type;
    value->state = (uint8_t)(size > JR_STRING_MAX && !state ? JR_VALUE_LONGER : state);
    size = size < JR_STRING_MAX ? size : JR_STRING_MAX;
    jr_copy(value->text, text, size);
    value->text[size] = '\0';
    values->count = index + 1;
    return values->count == count;
}

static bool is_nan(const JrValue *value)
{
    return value->type == JR_TYPE_F32
               ? (uint32_t)(value->bits << 1) > UINT32_C(0xFF) << 24
               : value->type == JR_TYPE_F64 && value->bits << 1 > UINT64_C(0x7FF) << 53;
}

bool jr_values_agree(const JrValue *a, const JrValue *b)
{
    if (a->type != b->type || a->state != b->state)
        return false;
    if (a->type != JR_TYPE_PTR && a->type != JR_TYPE_STR)
        return a->bits == b->bits || (is_nan(a) && is_nan(b));
    size_t size = jr_length(a->text);
    return !a->bits == !b->bits && size == jr_length(b->text) && jr_equal(a->text, b->text, size);
}
