/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The two-level sorted table. No block in the directory is empty. */
#include "jitreg/registry/table.h"

enum {
    PREFETCH_STRIDE = 8
};

struct JrTableBlock {
    size_t count;
    JrSlot slots[JR_TABLE_BLOCK_SLOTS];
};

static bool slot_precedes(const JrSlot *slot, uint64_t start, uint64_t end)
{
    return slot->start < start || (slot->start == start && slot->end < end);
}

/* The place after a block's last slot is spelt as the next block's first. */
static JrPlace table_place(const JrTable *table, size_t row, size_t index)
{
    if (row < table->row_count && index == table->rows[row].block->count)
        return (JrPlace){row + 1, 0};
    return (JrPlace){row, index};
}

JrPlace jr_table_seek(const JrTable *table, uint64_t start, uint64_t end)
{
    size_t low = 0;
    for (size_t high = table->row_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const JrTableRow *row = &table->rows[middle];
        if (row->start < start || (row->start == start && row->block->slots[0].end < end))
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return (JrPlace){0, 0};

    const JrTableBlock *block = table->rows[low - 1].block;
    /* In a large table the block is not cached. Let the search's misses overlap. */
    for (size_t i = PREFETCH_STRIDE; i < JR_TABLE_BLOCK_SLOTS; i += PREFETCH_STRIDE)
        __builtin_prefetch(&block->slots[i]);
    size_t index = 1;
    for (size_t high = block->count; index < high;) {
        size_t middle = index + (high - index) / 2;
        if (slot_precedes(&block->slots[middle], start, end))
            index = middle + 1;
        else
            high = middle;
    }
    return table_place(table, low - 1, index);
}

JrPlace jr_table_seek_address(const JrTable *table, uint64_t address)
{
    JrPlace place = jr_table_seek(table, address, 0);
    if (place.row == 0 && place.index == 0)
        return place;
    JrPlace before = jr_table_previous(table, place);
    return jr_table_at(table, before)->end > address ? before : place;
}

const JrSlot *jr_table_at(const JrTable *table, JrPlace place)
{
    return place.row < table->row_count ? &table->rows[place.row].block->slots[place.index] : NULL;
}

JrPlace jr_table_next(const JrTable *table, JrPlace place)
{
    return table_place(table, place.row, place.index + 1);
}

JrPlace jr_table_previous(const JrTable *table, JrPlace place)
{
    if (place.index == 0)
        place.index = table->rows[--place.row].block->count;
    return (JrPlace){place.row, place.index - 1};
}

static bool table_reserve_rows(JrTable *table, const JrAllocator *allocator)
{
    size_t before = table->store ? (size_t)(table->rows - table->store) : 0;
    if (before >= JR_TABLE_RESERVE &&
        table->store_size - before - table->row_count >= JR_TABLE_RESERVE)
        return true;
    size_t margin = table->row_count / 2 + (size_t)2 * JR_TABLE_RESERVE;
    JrTableRow *store = jr_alloc(allocator, table->row_count + 2 * margin, sizeof *store);
    if (!store)
        return false;
    for (size_t i = 0; i < table->row_count; i++)
        store[margin + i] = table->rows[i];
    jr_free(allocator, table->store);
    table->store = store;
    table->store_size = table->row_count + 2 * margin;
    table->rows = store + margin;
    return true;
}

bool jr_table_reserve(JrTable *table, const JrAllocator *allocator)
{
    while (table->spare_count < JR_TABLE_RESERVE) {
        JrTableBlock *block = allocator->allocate(allocator->context, sizeof *block);
        if (!block)
            return false;
        table->spares[table->spare_count++] = block;
    }
    return table_reserve_rows(table, allocator);
}

/* Slots and rows are moved by plain loops throughout: Valgrind's memmove goes byte by byte. */
static JrTableBlock *table_add_row(JrTable *table, size_t row)
{
    JrTableRow *rows = table->rows;
    if (row < table->row_count / 2) {
        rows = --table->rows;
        for (size_t i = 0; i < row; i++)
            rows[i] = rows[i + 1];
    } else {
        for (size_t i = table->row_count; i > row; i--)
            rows[i] = rows[i - 1];
    }
    table->row_count++;
    rows[row].block = table->spares[--table->spare_count];
    rows[row].block->count = 0;
    return rows[row].block;
}

static void table_drop_row(JrTable *table, const JrAllocator *allocator, size_t row)
{
    JrTableRow *rows = table->rows;
    if (table->spare_count < JR_TABLE_RESERVE)
        table->spares[table->spare_count++] = rows[row].block;
    else
        jr_free(allocator, rows[row].block);
    size_t last = --table->row_count;
    if (row < last / 2) {
        for (size_t i = row; i > 0; i--)
            rows[i] = rows[i - 1];
        table->rows++;
    } else {
        for (size_t i = row; i < last; i++)
            rows[i] = rows[i + 1];
    }
}

/* Moves the slots of `from`, starting at `first`, to the end of `to`. */
static void block_take_tail(JrTableBlock *to, JrTableBlock *from, size_t first)
{
    for (size_t i = first; i < from->count; i++)
        to->slots[to->count++] = from->slots[i];
    from->count = first;
}

/* Evens out the blocks at `row` and after it, if that frees enough of the fuller to be worth it. */
static bool table_level(JrTable *table, size_t row)
{
    if (row + 1 >= table->row_count)
        return false;
    JrTableBlock *lower = table->rows[row].block;
    JrTableBlock *upper = table->rows[row + 1].block;
    size_t total = lower->count + upper->count;
    if (total > 2 * JR_TABLE_BLOCK_SLOTS - JR_TABLE_BLOCK_SLOTS / 8)
        return false;

    if (lower->count > upper->count) {
        size_t moved = lower->count - total / 2;
        for (size_t i = upper->count; i-- > 0;)
            upper->slots[i + moved] = upper->slots[i];
        for (size_t i = 0; i < moved; i++)
            upper->slots[i] = lower->slots[total / 2 + i];
    } else {
        size_t moved = total / 2 - lower->count;
        for (size_t i = 0; i < moved; i++)
            lower->slots[lower->count + i] = upper->slots[i];
        for (size_t i = moved; i < upper->count; i++)
            upper->slots[i - moved] = upper->slots[i];
    }
    lower->count = total / 2;
    upper->count = total - total / 2;
    table->rows[row + 1].start = upper->slots[0].start;
    return true;
}

/* Turns the slot's place in the order into one in a block that has room. */
static JrPlace table_make_room(JrTable *table, JrPlace place, const JrSlot *slot)
{
    if (place.index == 0 && place.row > 0) {
        size_t count = table->rows[place.row - 1].block->count;
        if (count < JR_TABLE_BLOCK_SLOTS)
            return (JrPlace){place.row - 1, count};
    }
    if (place.row < table->row_count && table->rows[place.row].block->count < JR_TABLE_BLOCK_SLOTS)
        return place;
    if (place.row == table->row_count || (place.row == 0 && place.index == 0)) {
        /* Growth at either end leaves full blocks behind it. */
        table_add_row(table, place.row);
        return place;
    }
    /* Splitting alone could leave every block half empty. */
    if (table_level(table, place.row) || (place.row > 0 && table_level(table, place.row - 1)))
        return jr_table_seek(table, slot->start, slot->end);

    const size_t half = JR_TABLE_BLOCK_SLOTS / 2;
    JrTableBlock *upper = table_add_row(table, place.row + 1);
    block_take_tail(upper, table->rows[place.row].block, half);
    table->rows[place.row + 1].start = upper->slots[0].start;
    return place.index <= half ? place : (JrPlace){place.row + 1, place.index - half};
}

void jr_table_insert(JrTable *table, JrPlace place, JrSlot slot)
{
    place = table_make_room(table, place, &slot);
    JrTableBlock *block = table->rows[place.row].block;
    for (size_t i = block->count++; i > place.index; i--)
        block->slots[i] = block->slots[i - 1];
    jr_table_replace(table, place, slot);
    table->count++;
}

void jr_table_replace(JrTable *table, JrPlace place, JrSlot slot)
{
    JrTableRow *row = &table->rows[place.row];
    row->block->slots[place.index] = slot;
    row->start = row->block->slots[0].start;
}

/* Joins a block and the next when they would fill at most half of one, so memory follows count. */
static bool table_join(JrTable *table, const JrAllocator *allocator, size_t row)
{
    if (row + 1 >= table->row_count)
        return false;
    JrTableBlock *lower = table->rows[row].block;
    JrTableBlock *upper = table->rows[row + 1].block;
    if (lower->count + upper->count > JR_TABLE_BLOCK_SLOTS / 2)
        return false;
    block_take_tail(lower, upper, 0);
    table_drop_row(table, allocator, row + 1);
    return true;
}

JrPlace jr_table_remove(JrTable *table, const JrAllocator *allocator, JrPlace place)
{
    JrTableBlock *block = table->rows[place.row].block;
    table->count--;
    for (size_t i = place.index, last = --block->count; i < last; i++)
        block->slots[i] = block->slots[i + 1];
    if (block->count == 0) {
        table_drop_row(table, allocator, place.row);
        return place;
    }
    table->rows[place.row].start = block->slots[0].start;
    if (block->count < JR_TABLE_BLOCK_SLOTS / 2 && !table_join(table, allocator, place.row) &&
        place.row > 0) {
        size_t before = table->rows[place.row - 1].block->count;
        if (table_join(table, allocator, place.row - 1))
            place = (JrPlace){place.row - 1, before + place.index};
    }
    return table_place(table, place.row, place.index);
}

void jr_table_free(JrTable *table, const JrAllocator *allocator)
{
    for (size_t i = 0; i < table->row_count; i++)
        jr_free(allocator, table->rows[i].block);
    for (size_t i = 0; i < table->spare_count; i++)
        jr_free(allocator, table->spares[i]);
    jr_free(allocator, table->store);
    *table = (JrTable){0};
}
