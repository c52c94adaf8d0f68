/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading DWARF attribute values, and the one attribute of a compilation unit that we need. */
#include "jitreg/debuginfo/dwarf/forms.h"

#include "jitreg/base/bytes.h"
#include "jitreg/registry/published.h"

enum {
    FORM_BLOCK2 = 0x03,
    FORM_BLOCK4 = 0x04,
    FORM_STRING = 0x08,
    FORM_BLOCK = 0x09,
    FORM_BLOCK1 = 0x0a,
    FORM_SDATA = 0x0d,
    FORM_EXPRLOC = 0x18,
    FORM_LINE_STRP = 0x1f,
    FORM_AT_STMT_LIST = 0x10,
    FORM_AT_COMP_DIR = 0x1b,
    FORM_SIZE_OF_OFFSET = 0xfe,
    FORM_SIZE_OF_VARINT = 0xff,
    /* Bytes of abbreviations that one unit may search; its own nearly always comes first. */
    FORM_SEARCH_MAX = 4096
};

/* The other forms, by how they are stored. */
static const struct {
    uint8_t size;
    const char *forms;
} form_sizes[] = {
    {0, "\x19\x21"},
    {1, "\x0b\x0c\x11\x25\x29"},
    {2, "\x05\x12\x26\x2a"},
    {3, "\x27\x2b"},
    {4, "\x06\x13\x1c\x28\x2c"},
    {8, "\x07\x14\x20\x24"},
    {16, "\x1e"},
    {FORM_SIZE_OF_OFFSET, "\x17\x1d"},
    {FORM_SIZE_OF_VARINT, "\x0f\x15\x1a\x1b\x22\x23"},
};

static JrPathPart form_read_string_at(JrCursor *cursor, JrCursor section, uint64_t offset)
{
    jr_seek(&section, offset);
    size_t room = jr_cursor_left(&section);
    JrPathPart part = {(const char *)jr_read_bytes(&section, room), 0};
    while (part.size < room && part.size < JR_RAW_NAME_MAX && part.text[part.size])
        part.size++;
    if (part.size < room)
        return part;
    cursor->failed = true;
    return (JrPathPart){0};
}

static uint64_t form_read_fixed(JrCursor *cursor, uint8_t size)
{
    const uint8_t *bytes = jr_read_bytes(cursor, size);
    uint64_t number = 0;
    if (bytes)
        jr_copy(&number, bytes, size < sizeof number ? size : sizeof number);
    return number;
}

static uint64_t form_read_sized(JrCursor *cursor, const JrUnit *unit, uint8_t size)
{
    if (size == FORM_SIZE_OF_OFFSET)
        return jr_read_offset(cursor, unit->is_64_bit);
    if (size == FORM_SIZE_OF_VARINT)
        return jr_read_varint(cursor);
    return form_read_fixed(cursor, size);
}

static uint64_t form_read_number(JrCursor *cursor, const JrUnit *unit, uint64_t form)
{
    for (size_t i = 0; i < JR_COUNT(form_sizes); i++) {
        for (const char *known = form_sizes[i].forms; *known; known++) {
            if ((uint8_t)*known == form)
                return form_read_sized(cursor, unit, form_sizes[i].size);
        }
    }
    cursor->failed = true;
    return 0;
}

JrFormValue jr_form_read(JrCursor *cursor, const JrUnit *unit, uint64_t form)
{
    JrFormValue value = {0};
    switch (form) {
    case FORM_STRING:
        value.string.text = jr_read_string(cursor, &value.string.size);
        break;
    case JR_FORM_STRP:
    case FORM_LINE_STRP:
        value.string = form_read_string_at(
            cursor, form == JR_FORM_STRP ? unit->dwarf->str : unit->dwarf->line_str,
            jr_read_offset(cursor, unit->is_64_bit));
        break;
    case JR_FORM_ADDR:
        value.number = form_read_fixed(cursor, unit->address_size);
        break;
    case JR_FORM_REF_ADDR:
        value.number = unit->version == 2 ? form_read_fixed(cursor, unit->address_size)
                                          : jr_read_offset(cursor, unit->is_64_bit);
        break;
    case FORM_BLOCK1:
        jr_read_bytes(cursor, jr_read_u8(cursor));
        break;
    case FORM_BLOCK2:
        jr_read_bytes(cursor, jr_read_u16(cursor));
        break;
    case FORM_BLOCK4:
        jr_read_bytes(cursor, jr_read_u32(cursor));
        break;
    case FORM_BLOCK:
    case FORM_EXPRLOC:
        jr_read_bytes(cursor, jr_read_varint(cursor));
        break;
    case FORM_SDATA:
        value.number = (uint64_t)jr_read_signed_varint(cursor);
        break;
    default:
        value.number = form_read_number(cursor, unit, form);
    }
    /* An offset that is cut off reads as 0, and there is a string at 0. */
    return cursor->failed ? (JrFormValue){0} : value;
}

bool jr_form_read_specification(JrCursor *abbrev, JrSpecification *specification)
{
    *specification = (JrSpecification){.attribute = jr_read_varint(abbrev)};
    specification->form = jr_read_varint(abbrev);
    if (specification->form == JR_FORM_IMPLICIT_CONST)
        specification->constant = (uint64_t)jr_read_signed_varint(abbrev);
    return specification->attribute != 0;
}

/* Gives a cursor on the abbreviation's attributes, or a failed one. */
static JrCursor form_find_abbreviation(JrCursor section, uint64_t offset, uint64_t code)
{
    jr_seek(&section, offset);
    size_t room = jr_cursor_left(&section);
    JrCursor abbrev = jr_read_slice(&section, room < FORM_SEARCH_MAX ? room : FORM_SEARCH_MAX);
    for (uint64_t found; (found = jr_read_varint(&abbrev));) {
        jr_read_varint(&abbrev); /* the tag */
        jr_read_u8(&abbrev);     /* whether it has children */
        if (found == code)
            return abbrev;
        for (JrSpecification next; jr_form_read_specification(&abbrev, &next);)
            continue;
    }
    return (JrCursor){.failed = true};
}

uint8_t jr_form_read_unit_header(JrCursor *body, JrUnit *unit, uint64_t *abbreviations)
{
    uint8_t type = 0;
    unit->version = jr_read_u16(body);
    if (unit->version >= 5) {
        type = jr_read_u8(body);
        unit->address_size = jr_read_u8(body);
    }
    *abbreviations = jr_read_offset(body, unit->is_64_bit);
    if (unit->version < 5)
        unit->address_size = jr_read_u8(body);
    return type;
}

void jr_find_unit_directories(const JrDwarf *dwarf, const JrAllocator *allocator, JrMap *map)
{
    for (JrCursor info = dwarf->info; jr_cursor_left(&info);) {
        JrUnit unit = {.dwarf = dwarf};
        JrCursor body = jr_read_unit(&info, &unit.is_64_bit);
        uint64_t offset = 0;
        jr_form_read_unit_header(&body, &unit, &offset);
        JrCursor abbrev = form_find_abbreviation(dwarf->abbrev, offset, jr_read_varint(&body));
        uint64_t table = UINT64_MAX;
        const char *directory = NULL;
        for (JrSpecification next; !body.failed && jr_form_read_specification(&abbrev, &next);) {
            JrFormValue value = jr_form_read(&body, &unit, next.form);
            if (next.attribute == FORM_AT_STMT_LIST && !body.failed)
                table = value.number;
            else if (next.attribute == FORM_AT_COMP_DIR)
                directory = value.string.text;
        }
        if (directory && !jr_map_put(map, allocator, table, (uintptr_t)directory))
            return;
    }
}

JrPathPart jr_unit_directory(uint64_t address)
{
    /* It was read once, so a NUL or the limit comes before its section's end. */
    JrPathPart part = {(const char *)(uintptr_t)address, 0};
    while (address && part.size < JR_RAW_NAME_MAX && part.text[part.size])
        part.size++;
    return part;
}
