/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading the units and DIEs of .debug_info. */
#include "jitreg/debuginfo/dwarf/dies.h"

#include "jitreg/base/bytes.h"
#include "jitreg/debuginfo/dwarf/problem.h"

enum {
    DIES_STEPS_PER_BYTE = 64,
    DIES_UNIT_COMPILE = 1,
    DIES_UNIT_PARTIAL = 3
};

static const struct {
    uint16_t code;
    uint8_t name;
} dies_attributes[] = {
    {0x03, JR_AT_NAME},
    {0x6e, JR_AT_LINKAGE_NAME},
    {0x2007, JR_AT_LINKAGE_NAME},
    {0x31, JR_AT_ABSTRACT_ORIGIN},
    {0x47, JR_AT_SPECIFICATION},
    {0x58, JR_AT_CALL_FILE},
    {0x59, JR_AT_CALL_LINE},
    {0x11, JR_AT_LOW_PC},
    {0x12, JR_AT_HIGH_PC},
    {0x55, JR_AT_RANGES},
    {0x10, JR_AT_STMT_LIST},
    {0x1b, JR_AT_COMP_DIR},
    {0x72, JR_AT_STR_OFFSETS_BASE},
    {0x73, JR_AT_ADDR_BASE},
    {0x74, JR_AT_RNGLISTS_BASE},
};

const char *jr_dies_spend(JrDies *dies, uint64_t steps)
{
    if (steps > dies->budget)
        return "reading it takes more than 64 steps for each byte";
    dies->budget -= steps;
    return NULL;
}

/* 0 if there can be no such abbreviation. */
static uint64_t dies_key(uint64_t table, uint64_t code)
{
    return table <= UINT32_MAX && code <= UINT32_MAX ? table << 32 | code : 0;
}

/* The tables lie one after another. What is cut off stays unknown. */
static bool dies_index_abbreviations(JrDies *dies, bool *has_inlined)
{
    JrCursor abbrev = dies->dwarf->abbrev;
    for (uint64_t table = 0; jr_cursor_left(&abbrev);) {
        uint64_t code = jr_read_varint(&abbrev);
        if (code == 0) {
            table = abbrev.offset;
            continue;
        }
        uint64_t offset = abbrev.offset;
        bool is_inlined = jr_read_varint(&abbrev) == JR_TAG_INLINED_SUBROUTINE;
        jr_read_u8(&abbrev);
        for (JrSpecification specification; jr_form_read_specification(&abbrev, &specification);)
            continue;
        *has_inlined |= is_inlined;
        uint64_t key = dies_key(table, code);
        if (key && !abbrev.failed &&
            !jr_map_put(&dies->abbreviations, dies->allocator, key, offset))
            return false;
    }
    return true;
}

static void dies_keep(JrDie *die, uint64_t code, JrAttribute attribute)
{
    for (size_t i = 0; i < JR_COUNT(dies_attributes); i++) {
        if (dies_attributes[i].code == code)
            die->attributes[dies_attributes[i].name] = attribute;
    }
}

const char *jr_dies_read(JrDies *dies, const JrDieUnit *unit, JrCursor *cursor, JrDie *die)
{
    static const char malformed[] = "an entry is cut off, or has an unknown form or a lost string";
    *die = (JrDie){0};
    uint64_t code = jr_read_varint(cursor);
    if (code == 0)
        return cursor->failed ? malformed : NULL;
    uint64_t offset = jr_map_get(&dies->abbreviations, dies_key(unit->abbreviations, code));
    if (!offset)
        return "an entry's abbreviation is missing";
    JrCursor abbrev = dies->dwarf->abbrev;
    jr_seek(&abbrev, offset);
    die->tag = jr_read_varint(&abbrev);
    die->has_children = jr_read_u8(&abbrev);
    uint64_t steps = 1;
    for (JrSpecification next; !cursor->failed && jr_form_read_specification(&abbrev, &next);
         steps++) {
        JrAttribute attribute = {.form = next.form == JR_FORM_INDIRECT ? jr_read_varint(cursor)
                                                                       : next.form};
        attribute.value = jr_form_read(cursor, &unit->format, attribute.form);
        if (attribute.form == JR_FORM_IMPLICIT_CONST)
            attribute.value.number = next.constant;
        dies_keep(die, next.attribute, attribute);
    }
    return cursor->failed || die->tag == 0 ? malformed : jr_dies_spend(dies, steps);
}

/* The first DIE says where the unit's part of the other sections begins. */
static const char *dies_read_bases(JrDies *dies, JrDieUnit *unit)
{
    JrCursor cursor = unit->dies;
    JrDie die;
    const char *cause = jr_dies_read(dies, unit, &cursor, &die);
    const JrAttribute *has = die.attributes;
    unit->str_offsets_base = has[JR_AT_STR_OFFSETS_BASE].value.number;
    unit->addr_base = has[JR_AT_ADDR_BASE].value.number;
    unit->rnglists_base = has[JR_AT_RNGLISTS_BASE].value.number;
    if (!cause && !jr_dies_address(unit, has[JR_AT_LOW_PC], &unit->base_address))
        cause = JR_CAUSE_LOST_ADDRESS;
    return cause;
}

static const char *dies_add_unit(JrDies *dies, JrCursor *info)
{
    JrDieUnit unit = {.format.dwarf = dies->dwarf, .start = info->offset};
    JrCursor body = jr_read_unit(info, &unit.format.is_64_bit);
    uint8_t type = jr_form_read_unit_header(&body, &unit.format, &unit.abbreviations);
    if (body.failed)
        return "a unit is cut off";
    if (unit.format.version < 2 || unit.format.version > 5)
        return "a unit's version is not from 2 to 5";
    if (unit.format.address_size != 4 && unit.format.address_size != 8)
        return "a unit's addresses have neither 4 nor 8 bytes";
    if (unit.format.version == 5 && type != DIES_UNIT_COMPILE && type != DIES_UNIT_PARTIAL)
        return NULL; /* it has only types, or its DIEs are in another file */
    unit.dies = jr_cursor(info->bytes, info->offset);
    jr_seek(&unit.dies, info->offset - jr_cursor_left(&body));
    const char *cause = dies_read_bases(dies, &unit);
    if (cause)
        return cause;
    if (!JR_RESERVE(dies->allocator, dies->units, dies->unit_capacity, dies->unit_count + 1))
        return JR_CAUSE_NO_MEMORY;
    dies->units[dies->unit_count++] = unit;
    return NULL;
}

const char *jr_dies_open(JrDies *dies, const JrDwarf *dwarf, const JrAllocator *allocator,
                         uint64_t *offset)
{
    uint64_t bytes = (uint64_t)dwarf->info.size + dwarf->abbrev.size + dwarf->line.size +
                     dwarf->ranges.size + dwarf->rnglists.size;
    *dies = (JrDies){dwarf, allocator, .budget = DIES_STEPS_PER_BYTE * bytes};
    *offset = 0;
    bool has_inlined = false;
    const char *cause = dies_index_abbreviations(dies, &has_inlined) ? NULL : JR_CAUSE_NO_MEMORY;
    for (JrCursor info = dwarf->info; has_inlined && !cause && jr_cursor_left(&info);) {
        *offset = info.offset;
        cause = dies_add_unit(dies, &info);
    }
    return cause;
}

void jr_dies_close(JrDies *dies)
{
    jr_free(dies->allocator, dies->units);
    jr_map_free(&dies->abbreviations, dies->allocator);
}

/* The last unit that starts at or before `offset`, or else the first. */
static const JrDieUnit *dies_find_unit(const JrDies *dies, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = dies->unit_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (dies->units[middle].start <= offset)
            low = middle;
        else
            high = middle;
    }
    return &dies->units[low];
}

const char *jr_dies_follow(JrDies *dies, const JrDieUnit **unit, JrAttribute reference, JrDie *die)
{
    uint64_t offset = reference.value.number;
    if (reference.form == JR_FORM_REF_ADDR)
        *unit = dies_find_unit(dies, offset);
    else if (reference.form >= JR_FORM_REF1 && reference.form <= JR_FORM_REF_UDATA)
        offset += (*unit)->start;
    else
        return "a reference leads to another file";
    JrCursor cursor = (*unit)->dies;
    if (offset < cursor.offset || offset >= cursor.size)
        return "a reference leads outside its unit";
    jr_seek(&cursor, offset);
    return jr_dies_read(dies, *unit, &cursor, die);
}

JrPathPart jr_dies_string(const JrDieUnit *unit, JrAttribute attribute)
{
    uint64_t form = attribute.form;
    if (form != JR_FORM_STRX && (form < JR_FORM_STRX1 || form > JR_FORM_STRX4))
        return attribute.value.string;
    JrCursor offset = jr_element(unit->format.dwarf->str_offsets, unit->str_offsets_base,
                                 attribute.value.number, unit->format.is_64_bit);
    return jr_form_read(&offset, &unit->format, JR_FORM_STRP).string;
}

bool jr_dies_is_address(JrAttribute attribute)
{
    return attribute.form == JR_FORM_ADDR || attribute.form == JR_FORM_ADDRX ||
           (attribute.form >= JR_FORM_ADDRX1 && attribute.form <= JR_FORM_ADDRX4);
}

bool jr_dies_indexed_address(const JrDieUnit *unit, uint64_t index, uint64_t *address)
{
    bool is_wide = unit->format.address_size == 8;
    JrCursor element = jr_element(unit->format.dwarf->addr, unit->addr_base, index, is_wide);
    *address = jr_read_offset(&element, is_wide);
    return !element.failed;
}

bool jr_dies_address(const JrDieUnit *unit, JrAttribute attribute, uint64_t *address)
{
    *address = attribute.value.number;
    return !jr_dies_is_address(attribute) || attribute.form == JR_FORM_ADDR ||
           jr_dies_indexed_address(unit, attribute.value.number, address);
}
