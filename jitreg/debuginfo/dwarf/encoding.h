/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The ways in which DWARF writes lengths, offsets and pointers. */
#ifndef JITREG_DEBUGINFO_DWARF_ENCODING_H
#define JITREG_DEBUGINFO_DWARF_ENCODING_H

#include "jitreg/base/cursor.h"

/* DW_EH_PE: a format in the low bits, and what the value counts from in the high ones. */
enum {
    JR_POINTER_ABSOLUTE = 0x00,
    JR_POINTER_FORMAT_MASK = 0x0f,
    JR_POINTER_PC_RELATIVE = 0x10,
    JR_POINTER_TEXT_RELATIVE = 0x20,
    JR_POINTER_OMITTED = 0xff
};

typedef struct {
    const uint8_t *bytes; /* the section that is being read */
    uint64_t address;     /* where the guest has it */
    uint64_t text;        /* 0 if unknown */
} JrPointerBases;

/* False if the encoding is not supported. */
bool jr_read_pointer(JrCursor *cursor, uint8_t encoding, const JrPointerBases *bases,
                     uint64_t *pointer);

/* Steps over a length and what it measures, and gives the latter. */
JrCursor jr_read_unit(JrCursor *cursor, bool *is_64_bit);

/* A cursor at one of the numbers of 4 or 8 bytes that lie from `base` on; or a failed one. */
JrCursor jr_element(JrCursor section, uint64_t base, uint64_t index, bool is_64_bit);

static inline uint64_t jr_read_offset(JrCursor *cursor, bool is_64_bit)
{
    return is_64_bit ? jr_read_u64(cursor) : jr_read_u32(cursor);
}

#endif
