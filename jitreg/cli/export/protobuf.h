/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing the two wire types of protocol buffers that Perfetto and pprof need. */
#ifndef JITREG_CLI_EXPORT_PROTOBUF_H
#define JITREG_CLI_EXPORT_PROTOBUF_H

#include "jitreg/base/varint.h"
#include "jitreg/cli/console/buffer.h"

enum {
    JR_WIRE_VARINT = 0,
    JR_WIRE_SIZED = 2,
    JR_WIRE_BITS = 3,
};

/* With no tag, as in a packed list. */
static inline void jr_proto_varint(JrBuffer *buffer, uint64_t value)
{
    uint8_t *start = (uint8_t *)jr_buffer_room(buffer, JR_VARINT_MAX);
    buffer->size += (size_t)(jr_put_varint(start, value) - start);
}

static inline void jr_proto_number(JrBuffer *buffer, unsigned field, uint64_t value)
{
    jr_proto_varint(buffer, field << JR_WIRE_BITS | JR_WIRE_VARINT);
    jr_proto_varint(buffer, value);
}

static inline void jr_proto_text(JrBuffer *buffer, unsigned field, const char *text)
{
    jr_proto_varint(buffer, field << JR_WIRE_BITS | JR_WIRE_SIZED);
    jr_proto_varint(buffer, strlen(text));
    jr_buffer_text(buffer, text);
}

/* Opens a message or a packed list, and gives what jr_proto_close needs. */
static inline size_t jr_proto_open(JrBuffer *buffer, unsigned field)
{
    jr_proto_varint(buffer, field << JR_WIRE_BITS | JR_WIRE_SIZED);
    jr_proto_varint(buffer, 0);
    return buffer->size;
}

/* One byte was kept for the size, which is nearly always enough. */
static inline void jr_proto_close(JrBuffer *buffer, size_t start)
{
    size_t size = buffer->size - start;
    size_t more = jr_varint_size(size) - 1;
    if (more) {
        jr_buffer_room(buffer, more);
        jr_move(buffer->bytes + start + more, buffer->bytes + start, size);
        buffer->size += more;
    }
    jr_put_varint((uint8_t *)buffer->bytes + start - 1, size);
}

#endif
