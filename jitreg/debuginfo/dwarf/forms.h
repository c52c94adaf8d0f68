/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The DWARF sections that line tables draw on, and reading attribute values from them. */
#ifndef JITREG_DEBUGINFO_DWARF_FORMS_H
#define JITREG_DEBUGINFO_DWARF_FORMS_H

#include "jitreg/base/map.h"
#include "jitreg/debuginfo/dwarf/encoding.h"

/* Relocated. A section that is missing is empty. */
typedef struct {
    JrCursor line, line_str, str, info, abbrev;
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

/* Before version 5 only .debug_info has the directory that a line table's paths start from. This
 * maps the offset of each table to the address of that string, as far as the units can be read. */
void jr_find_unit_directories(const JrDwarf *dwarf, const JrAllocator *allocator, JrMap *map);

/* The string at an address from that map. */
JrPathPart jr_unit_directory(uint64_t address);

#endif
