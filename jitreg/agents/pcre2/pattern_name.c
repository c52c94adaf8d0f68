/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/agents/pcre2/pattern_name.h"

#include <stdbool.h>

static uint32_t unit_at(const void *units, size_t index, size_t width)
{
    return width == 1   ? ((const uint8_t *)units)[index]
           : width == 2 ? ((const uint16_t *)units)[index]
                        : ((const uint32_t *)units)[index];
}

static char *put_text(char *to, const char *text)
{
    while (*text)
        *to++ = *text++;
    return to;
}

static char *put_hex(char *to, uint32_t value, int least_digits)
{
    for (int digit = 7; digit >= 0; digit--) {
        if (digit < least_digits || value >> 4 * digit)
            *to++ = "0123456789ABCDEF"[value >> 4 * digit & 15];
    }
    return to;
}

static char *put_character(char *to, uint32_t code)
{
    if (code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return put_text(put_hex(put_text(to, "\\x{"), code, 1), "}");
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(leads[more] | code >> 6 * more);
    while (more--)
        *to++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return to;
}

/* FNV-1a, over code units. */
static uint32_t digest_of(const void *units, size_t count, size_t width)
{
    uint32_t digest = 2166136261U;
    for (size_t i = 0; i < count; i++)
        digest = (digest ^ unit_at(units, i, width)) * 16777619U;
    return digest;
}

JrPatternName jr_pattern_name(const void *units, size_t count, size_t width)
{
    if (count == SIZE_MAX) {
        for (count = 0; unit_at(units, count, width);)
            count++;
    }
    JrPatternName name = {{0}};
    char *to = name.text;
    for (size_t i = 0; i < count; i++) {
        uint32_t code = unit_at(units, i, width);
        bool continues = width == 1 && (code & 0xC0) == 0x80;
        if (to - name.text >= JR_PATTERN_SHOWN + (continues ? 3 : 0)) {
            put_hex(put_text(to, "...#"), digest_of(units, count, width), 8);
            break;
        }
        if (width == 2 && code >> 10 == 0x36 && i + 1 < count &&
            unit_at(units, i + 1, width) >> 10 == 0x37)
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit_at(units, ++i, width) & 0x3FF));
        if (!code)
            to = put_text(to, "\\x00");
        else if (width == 1)
            *to++ = (char)code;
        else
            to = put_character(to, code);
    }
    return name;
}
