/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing unsigned LEB128 numbers. cursor.h reads them. */
#ifndef JITREG_BASE_VARINT_H
#define JITREG_BASE_VARINT_H

#include <stddef.h>
#include <stdint.h>

enum {
    JR_VARINT_MAX = 10
};

/* Needs JR_VARINT_MAX bytes of room; gives the address after the last one written. */
static inline uint8_t *jr_put_varint(uint8_t *to, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *to++ = (uint8_t)(value | 0x80);
    *to++ = (uint8_t)value;
    return to;
}

static inline size_t jr_varint_size(uint64_t value)
{
    size_t size = 1;
    for (; value >= 0x80; value >>= 7)
        size++;
    return size;
}

#endif
