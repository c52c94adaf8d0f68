/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Puts together what is written once for each event, where printf would take most of the time. */
#ifndef JITREG_CLI_CONSOLE_BUFFER_H
#define JITREG_CLI_CONSOLE_BUFFER_H

#include <string.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/console/heap.h"

/* Starts as zeros. `bytes` has no NUL at its end, and is to be freed. */
typedef struct {
    char *bytes;
    size_t size;
    size_t capacity;
} JrBuffer;

/* Room for `size` more bytes, which count once the caller adds them to `buffer->size`. */
static inline char *jr_buffer_room(JrBuffer *buffer, size_t size)
{
    JR_COVER(buffer->bytes, buffer->capacity, buffer->size + size);
    return buffer->bytes + buffer->size;
}

static inline void jr_buffer_add(JrBuffer *buffer, const void *bytes, size_t size)
{
    jr_copy(jr_buffer_room(buffer, size), bytes, size);
    buffer->size += size;
}

static inline void jr_buffer_text(JrBuffer *buffer, const char *text)
{
    jr_buffer_add(buffer, text, strlen(text));
}

static inline void jr_buffer_spaces(JrBuffer *buffer, size_t count)
{
    memset(jr_buffer_room(buffer, count), ' ', count);
    buffer->size += count;
}

void jr_buffer_number(JrBuffer *buffer, uint64_t number);

/* With its quotes. The text must be free of control bytes, as a trace's are. */
void jr_buffer_json(JrBuffer *buffer, const char *text);

/* Moves the content to stdout, and gives its size. */
size_t jr_buffer_write(JrBuffer *buffer);

#endif
