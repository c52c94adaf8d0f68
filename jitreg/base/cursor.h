/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The one bounds-checked reader for all binary input. Numbers are little-endian.
 *
 * Failure is sticky: a read that does not fit sets `failed`, leaves `offset` where the trouble
 * began, and gives 0 or NULL, as does every later read. So read a whole record, then check once. */
#ifndef JITREG_BASE_CURSOR_H
#define JITREG_BASE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
    size_t offset;
    bool failed;
} JrCursor;

static inline JrCursor jr_cursor(const void *bytes, size_t size)
{
    return (JrCursor){.bytes = bytes, .size = size};
}

/* 0 after a failure, so that loops over the rest end. */
static inline size_t jr_cursor_left(const JrCursor *cursor)
{
    return cursor->failed ? 0 : cursor->size - cursor->offset;
}

/* Steps over `size` bytes and gives their address, which lives as long as the input. */
const uint8_t *jr_read_bytes(JrCursor *cursor, uint64_t size);

/* Steps over `size` bytes and gives a cursor on them alone; a failed one if they do not fit. */
JrCursor jr_read_slice(JrCursor *cursor, uint64_t size);

/* Goes to an offset from the start; the end itself is allowed. */
void jr_seek(JrCursor *cursor, uint64_t offset);

uint8_t jr_read_u8(JrCursor *cursor);
uint16_t jr_read_u16(JrCursor *cursor);
uint32_t jr_read_u32(JrCursor *cursor);
uint64_t jr_read_u64(JrCursor *cursor);

/* LEB128 of at most ten bytes. The unsigned one also fails on a value past 64 bits. */
uint64_t jr_read_varint(JrCursor *cursor);
int64_t jr_read_signed_varint(JrCursor *cursor);

/* A NUL-terminated string in place. `length`, which may be NULL, excludes the NUL. */
const char *jr_read_string(JrCursor *cursor, size_t *length);

#endif
