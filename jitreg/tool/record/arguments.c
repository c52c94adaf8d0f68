/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/tool/record/arguments.h"

#include "pub_tool_vki.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/arch.h"

static JrValues **held; /* by depth */
static size_t held_capacity;

static JrValues *scratch(size_t count)
{
    static JrValues *values;
    if (!values)
        values = jr_alloc(&jr_core_allocator, 1, jr_values_size(JR_ARGUMENTS_MAX));
    values->count = count;
    return values;
}

static ULong read_register(ThreadId tid, size_t offset)
{
    ULong bits = 0;
    VG_(get_shadow_regs_area)(tid, (UChar *)&bits, 0, (PtrdiffT)offset, sizeof bits);
    return bits;
}

/* Touches no page but those that the string has a byte in. */
static JrValueState read_string(HChar *text, Addr address)
{
    for (size_t size = 0; size <= JR_STRING_MAX;) {
        Addr at = address + size;
        size_t part = VG_MIN(JR_STRING_MAX + 1 - size, VKI_PAGE_SIZE - at % VKI_PAGE_SIZE);
        if (!VG_(jit_read_guest)(text + size, at, part)) {
            text[size] = '\0';
            return JR_VALUE_BAD_POINTER;
        }
        for (; part--; size++) {
            if (!text[size])
                return JR_VALUE_WHOLE;
        }
    }
    text[JR_STRING_MAX] = '\0';
    return JR_VALUE_LONGER;
}

static void set(JrValue *value, JrType type, ULong bits, JrValueState state)
{
    value->type = (uint8_t)type;
    value->bits = bits;
    value->text[0] = '\0';
    value->state = (uint8_t)(type == JR_TYPE_STR && bits ? read_string(value->text, bits) : state);
}

const JrValues *arguments_read(ThreadId tid, const JrSignature *signature)
{
    static const size_t integer_registers[] = {ARCH_INTEGER_ARGUMENTS};
    JrValues *values = scratch(signature->count);
    for (unsigned i = 0; i < signature->count; i++) {
        JrArgumentPlace place = jr_signature_place(signature, i, JR_COUNT(integer_registers));
        ULong bits = 0;
        Bool is_read = True;
        if (place.kind == JR_IN_INTEGER_REGISTER)
            bits = read_register(tid, integer_registers[place.number]);
        else if (place.kind == JR_IN_FLOAT_REGISTER)
            bits = read_register(tid, ARCH_FLOATS + (size_t)place.number * ARCH_FLOAT_SIZE);
        else
            is_read = VG_(jit_read_guest)(
                &bits, VG_(get_SP)(tid) + ARCH_LINK_SIZE + place.number * sizeof bits, sizeof bits);
        set(&values->items[i], signature->arguments[i], is_read ? bits : 0,
            is_read ? JR_VALUE_WHOLE : JR_VALUE_UNREADABLE);
    }
    return values;
}

const JrValues *arguments_read_result(ThreadId tid, const JrSignature *signature)
{
    JrValues *values = scratch(signature->result != JR_TYPE_VOID);
    size_t offset = jr_type_is_float(signature->result) ? ARCH_FLOATS : ARCH_INTEGER_RESULT;
    set(values->items, signature->result, read_register(tid, offset), JR_VALUE_WHOLE);
    return values;
}

void arguments_hold(size_t depth, const JrValues *values)
{
    if (!jr_grow(&jr_core_allocator, &held, &held_capacity, depth + 1, sizeof(JrValues *)))
        return;
    jr_free(&jr_core_allocator, held[depth]);
    held[depth] = jr_values_copy(&jr_core_allocator, values);
}

const JrValues *arguments_held(size_t depth)
{
    return depth < held_capacity ? held[depth] : NULL;
}
