/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The DWARF sections that we draw on, and reading attribute values from them. */
#ifndef JITREG_DEBUGINFO_DWARF_FORMS_H
#define JITREG_DEBUGINFO_DWARF_FORMS_H

#include "jitreg/base/map.h"
#include "jitreg/debuginfo/dwarf/encoding.h"

/* The forms whose values mean more than jr_form_read tells. */
enum {
    JR_FORM_ADDR = 0x01,
    JR_FORM_STRP = 0x0e,
    JR_FORM_REF_ADDR = 0x10,
    JR_FORM_REF1 = 0x11,
    JR_FORM_REF_UDATA = 0x15,
    JR_FORM_INDIRECT = 0x16,
    JR_FORM_STRX = 0x1a,
    JR_FORM_ADDRX = 0x1b,
    JR_FORM_IMPLICIT_CONST = 0x21,
    JR_FORM_RNGLISTX = 0x23,
    JR_FORM_STRX1 = 0x25,
    JR_FORM_STRX4 = 0x28,
    JR_FORM_ADDRX1 = 0x29,
    JR_FORM_ADDRX4 = 0x2c
};

/* Relocated. A section that is missing is empty. */
typedef struct {
    JrCursor line, line_str, str, info, abbrev, str_offsets, addr, ranges, rnglists;
} JrDwarf;

/* Not NUL-terminated. Strings are read no further than a name is kept. */
typedef struct {
    const char *text;
    size_t size;
} JrPathPart;

typedef struct {
    const JrDwarf *dwarf;
    bool is_64_bit;
    uint16_t version;
    uint8_t address_size;
} JrUnit;

/* A form gives either a number or a string, or neither if we have no use for it. */
typedef struct {
    uint64_t number;
    JrPathPart string;
} JrFormValue;

/* Fails the cursor on an unknown form, or a string that is not in its section. A failed cursor
 * gives no value. */
JrFormValue jr_form_read(JrCursor *cursor, const JrUnit *unit, uint64_t form);

/* One attribute of an abbreviation. */
typedef struct {
    uint64_t attribute, form;
    uint64_t constant; /* the value, for JR_FORM_IMPLICIT_CONST */
} JrSpecification;

/* False at the end of the abbreviation. */
bool jr_form_read_specification(JrCursor *abbrev, JrSpecification *specification);

/* Reads what follows a unit's length in .debug_info, up to the offset of its abbreviations. Gives
 * its type, or 0 before version 5. */
uint8_t jr_form_read_unit_header(JrCursor *body, JrUnit *unit, uint64_t *abbreviations);

/* Before version 5 only .debug_info has the directory that a line table's paths start from. This
 * maps the offset of each table to the address of that string, as far as the units can be read. */
void jr_find_unit_directories(const JrDwarf *dwarf, const JrAllocator *allocator, JrMap *map);

/* The string at an address from that map. */
JrPathPart jr_unit_directory(uint64_t address);

#endif
