/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts together what is written once for each event. */
#include "jitreg/cli/console/buffer.h"

#include <stdio.h>

#include "jitreg/cli/console/units.h"

void jr_buffer_number(JrBuffer *buffer, uint64_t number)
{
    char *end = jr_put_decimal(jr_buffer_room(buffer, JR_DECIMAL_MAX), number);
    buffer->size = (size_t)(end - buffer->bytes);
}

void jr_buffer_json(JrBuffer *buffer, const char *text)
{
    char *to = jr_buffer_room(buffer, 2 * strlen(text) + 2);
    *to++ = '"';
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            *to++ = '\\';
        *to++ = *text;
    }
    *to++ = '"';
    buffer->size = (size_t)(to - buffer->bytes);
}

size_t jr_buffer_write(JrBuffer *buffer)
{
    size_t size = buffer->size;
    if (size)
        fwrite_unlocked(buffer->bytes, 1, size, stdout);
    buffer->size = 0;
    return size;
}
