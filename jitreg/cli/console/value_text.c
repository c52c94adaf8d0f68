/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/cli/console/value_text.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "jitreg/base/text.h"

/* With no more digits than it takes to read the same number back. */
static void put_float(JrValueText *to, const JrValue *value)
{
    bool is_single = value->type == JR_TYPE_F32;
    float single = 0;
    double number = 0;
    memcpy(&single, &(uint32_t){(uint32_t)value->bits}, sizeof single);
    memcpy(&number, &value->bits, sizeof number);
    number = is_single ? single : number;
    for (int digits = is_single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(to->text, sizeof to->text, "%.*g", digits, number);
        if ((is_single ? strtof(to->text, NULL) : strtod(to->text, NULL)) == number)
            return;
    }
}

static void put_string(JrValueText *to, const JrValue *value)
{
    static const char special[] = "\"\\\n\t\r";
    char quoted[2 * JR_STRING_MAX];
    size_t size = 0;
    for (const char *c = value->text; *c; c++) {
        const char *found = strchr(special, *c);
        if (found)
            quoted[size++] = '\\';
        quoted[size++] = *(found ? &"\"\\ntr"[found - special] : c);
    }
    bool is_bad = value->state == JR_VALUE_BAD_POINTER;
    char *end = to->text;
    if (size || !is_bad) {
        *end++ = '"';
        end += jr_text_escape(end, quoted, size);
        end = stpcpy(end, value->state == JR_VALUE_LONGER ? "\"..." : "\"");
    }
    if (is_bad)
        snprintf(end, sizeof to->text - (size_t)(end - to->text), "<bad pointer 0x%" PRIx64 ">",
                 value->bits + strlen(value->text));
}

JrValueText jr_value_text(const JrValue *value)
{
    JrValueText to;
    JrType type = value->type;
    if (value->state == JR_VALUE_UNREADABLE)
        strcpy(to.text, "<unreadable>");
    else if (type == JR_TYPE_F32 || type == JR_TYPE_F64)
        put_float(&to, value);
    else if (type == JR_TYPE_I32 || type == JR_TYPE_I64)
        snprintf(to.text, sizeof to.text, "%" PRId64,
                 type == JR_TYPE_I32 ? (int32_t)value->bits : (int64_t)value->bits);
    else if (type == JR_TYPE_U32 || type == JR_TYPE_U64)
        snprintf(to.text, sizeof to.text, "%" PRIu64, value->bits);
    else if (!value->bits)
        strcpy(to.text, "NULL");
    else if (type == JR_TYPE_PTR)
        snprintf(to.text, sizeof to.text, "0x%" PRIx64, value->bits);
    else
        put_string(&to, value);
    return to;
}

void jr_buffer_values(JrBuffer *buffer, const JrValues *values)
{
    for (size_t i = 0; values && i < values->count; i++) {
        jr_buffer_text(buffer, i ? ", " : "");
        jr_buffer_text(buffer, jr_value_text(&values->items[i]).text);
    }
}

void jr_buffer_arguments(JrBuffer *buffer, const JrValues *arguments)
{
    if (!arguments)
        return;
    jr_buffer_text(buffer, "(");
    jr_buffer_values(buffer, arguments);
    jr_buffer_text(buffer, ")");
}

void jr_buffer_result(JrBuffer *buffer, const JrValues *result)
{
    if (!result)
        return;
    jr_buffer_text(buffer, " = ");
    jr_buffer_values(buffer, result);
}
