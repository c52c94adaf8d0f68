/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turning a guest's bytes into text that is safe to print. */
#include "jitreg/base/text.h"

#include <stdbool.h>

#include "jitreg/base/bytes.h"

size_t jr_utf8_decode(const char *text, size_t size, uint32_t *code_point)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80) {
        *code_point = bytes[0];
        return 1;
    }
    size_t length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || length > size)
        return 0;
    uint32_t value = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3F);
    }
    if (value < smallest[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *code_point = value;
    return length;
}

size_t jr_text_cut(const char *text, size_t size, size_t limit)
{
    if (size <= limit)
        return size;
    for (size_t back = 1; back <= 3 && back <= limit; back++) {
        uint32_t code_point;
        size_t start = limit - back;
        if (jr_utf8_decode(text + start, size - start, &code_point) > back)
            return start;
    }
    return limit;
}

static bool text_is_printable(uint32_t c)
{
    return c >= 0x20 && (c < 0x7F || c > 0x9F) && c != 0xFFFE && c != 0xFFFF;
}

static bool text_is_plain_ascii(uint64_t word)
{
    return !(word & JR_EACH_BYTE(0x80)) && !jr_has_byte_below(word, 0x20) &&
           !jr_has_byte_below(word ^ JR_EACH_BYTE(0x7F), 1);
}

size_t jr_text_escape(char *to, const char *text, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    size_t written = 0;
    for (size_t i = 0; i < size;) {
        if (size - i >= 8 && text_is_plain_ascii(jr_load64(text + i))) {
            jr_store64(to + written, jr_load64(text + i));
            written += 8;
            i += 8;
            continue;
        }
        uint32_t code_point = 0;
        size_t length = jr_utf8_decode(text + i, size - i, &code_point);
        if (length && text_is_printable(code_point)) {
            while (length--)
                to[written++] = text[i++];
            continue;
        }
        uint8_t byte = (uint8_t)text[i++];
        to[written++] = '\\';
        to[written++] = 'x';
        to[written++] = digits[byte >> 4];
        to[written++] = digits[byte & 15];
    }
    to[written] = '\0';
    return written;
}
