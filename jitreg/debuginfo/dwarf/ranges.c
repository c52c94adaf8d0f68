/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading the address ranges of a DIE. */
#include "jitreg/debuginfo/dwarf/ranges.h"

#include "jitreg/debuginfo/dwarf/problem.h"

enum {
    RANGE_END_OF_LIST,
    RANGE_BASE_ADDRESSX,
    RANGE_STARTX_ENDX,
    RANGE_STARTX_LENGTH,
    RANGE_OFFSET_PAIR,
    RANGE_BASE_ADDRESS,
    RANGE_START_END,
    RANGE_START_LENGTH
};

typedef struct {
    const JrDieUnit *unit;
    JrCursor list;
    uint64_t base;
    uint64_t start, end; /* of the last item; equal if that was no range */
} RangeReader;

static uint64_t ranges_read_address(RangeReader *r)
{
    return jr_read_offset(&r->list, r->unit->format.address_size == 8);
}

static uint64_t ranges_read_index(RangeReader *r)
{
    uint64_t address = 0;
    if (!jr_dies_indexed_address(r->unit, jr_read_varint(&r->list), &address))
        r->list.failed = true;
    return address;
}

/* This and the next give false at the end of the list. */
static bool ranges_read_old_item(RangeReader *r)
{
    uint64_t first = ranges_read_address(r);
    uint64_t second = ranges_read_address(r);
    if (first == (r->unit->format.address_size == 8 ? UINT64_MAX : UINT32_MAX)) {
        r->base = second;
    } else {
        r->start = r->base + first;
        r->end = r->base + second;
    }
    return first || second;
}

static bool ranges_read_item(RangeReader *r)
{
    switch (jr_read_u8(&r->list)) {
    case RANGE_END_OF_LIST:
        return false;
    case RANGE_BASE_ADDRESSX:
        r->base = ranges_read_index(r);
        break;
    case RANGE_STARTX_ENDX:
        r->start = ranges_read_index(r);
        r->end = ranges_read_index(r);
        break;
    case RANGE_STARTX_LENGTH:
        r->start = ranges_read_index(r);
        r->end = r->start + jr_read_varint(&r->list);
        break;
    case RANGE_OFFSET_PAIR:
        r->start = r->base + jr_read_varint(&r->list);
        r->end = r->base + jr_read_varint(&r->list);
        break;
    case RANGE_BASE_ADDRESS:
        r->base = ranges_read_address(r);
        break;
    case RANGE_START_END:
        r->start = ranges_read_address(r);
        r->end = ranges_read_address(r);
        break;
    case RANGE_START_LENGTH:
        r->start = ranges_read_address(r);
        r->end = r->start + jr_read_varint(&r->list);
        break;
    default:
        r->list.failed = true;
    }
    return true;
}

static JrCursor ranges_find_list(const JrDieUnit *unit, JrAttribute attribute)
{
    const JrUnit *format = &unit->format;
    JrCursor list = format->version < 5 ? format->dwarf->ranges : format->dwarf->rnglists;
    uint64_t offset = attribute.value.number;
    if (attribute.form == JR_FORM_RNGLISTX) {
        JrCursor element = jr_element(list, unit->rnglists_base, offset, format->is_64_bit);
        offset = unit->rnglists_base + jr_read_offset(&element, format->is_64_bit);
        list.failed |= element.failed;
    }
    jr_seek(&list, offset);
    return list;
}

static const char *ranges_visit_list(JrDies *dies, RangeReader *r, JrRangeVisitor *visit,
                                     void *context)
{
    const char *cause = NULL;
    for (bool goes_on = true; goes_on && !cause;) {
        r->start = r->end = 0;
        goes_on = r->unit->format.version < 5 ? ranges_read_old_item(r) : ranges_read_item(r);
        cause =
            r->list.failed ? "a list of ranges is cut off or malformed" : jr_dies_spend(dies, 1);
        if (!cause && r->start < r->end)
            cause = visit(context, r->start, r->end);
    }
    return cause;
}

const char *jr_ranges_visit(JrDies *dies, const JrDieUnit *unit, const JrDie *die,
                            JrRangeVisitor *visit, void *context)
{
    const JrAttribute *has = die->attributes;
    if (has[JR_AT_RANGES].form) {
        RangeReader reader = {unit, ranges_find_list(unit, has[JR_AT_RANGES]),
                              .base = unit->base_address};
        return ranges_visit_list(dies, &reader, visit, context);
    }
    if (!has[JR_AT_LOW_PC].form || !has[JR_AT_HIGH_PC].form)
        return NULL;
    uint64_t start = 0;
    uint64_t end = 0;
    if (!jr_dies_address(unit, has[JR_AT_LOW_PC], &start) ||
        !jr_dies_address(unit, has[JR_AT_HIGH_PC], &end))
        return JR_CAUSE_LOST_ADDRESS;
    if (!jr_dies_is_address(has[JR_AT_HIGH_PC]))
        end += start;
    return start < end ? visit(context, start, end) : NULL;
}
