/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of instructions, and its indexes by address. */
#include "jitreg/tool/code/instructions.h"

#include "pub_tool_libcbase.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/map.h"
#include "jitreg/cache/digest.h"
#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/code/bodies.h"
#include "jitreg/tool/code/room.h"
#include "jitreg/tool/emitters/tracking.h"
#include "jitreg/trace/code_items.h"

enum {
    CELL = 64 /* bytes of addresses whose instructions share a chain */
};

/* Each index takes a cell to the head of a chain. */
typedef enum {
    FIRSTS, /* the first version at each address */
    LATER,  /* the others, which lookups find through `versions` */
    GONE,
    INDEXES
} Index;

Instruction *instructions;

static size_t capacity;
static UInt last;
static UChar *pool;
static size_t pool_size;
static size_t pool_capacity;
static JrMap indexes[INDEXES];
static JrMap versions;

static UInt *listed;
static size_t listed_count;
static size_t listed_capacity;

UInt instructions_last(void)
{
    return last;
}

const UChar *instructions_bytes(const Instruction *instruction)
{
    return pool + instruction->bytes;
}

Bool instructions_is_overwritten(const Instruction *instruction)
{
    UChar now[JR_INSTRUCTION_MAX];
    return instruction->size && VG_(jit_read_guest)(now, instruction->address, instruction->size) &&
           !jr_equal(now, instructions_bytes(instruction), instruction->size);
}

static Bool is_wanted(UInt id, Addr address, UInt size, UInt body, UInt writers)
{
    const Instruction *known = &instructions[id];
    return id && known->address == address && known->size == size && known->writers == writers &&
           (body ? known->state == INSTRUCTION_FIXED && known->body == body
                 : known->state == INSTRUCTION_OPEN) &&
           (!size || jr_equal(instructions_bytes(known), (const void *)address, size));
}

static UInt add(Addr address, UInt size, UInt body, UInt writers)
{
    ROOM_FOR(instructions, capacity, last + (size_t)1);
    instructions[++last] = (Instruction){.address = address, .body = body, .size = (UChar)size};
    instructions[last].writers = writers;
    instructions[last].state = body ? INSTRUCTION_FIXED : INSTRUCTION_OPEN;
    if (size) {
        ROOM_FOR(pool, pool_capacity, pool_size + size);
        instructions[last].bytes = (UInt)pool_size;
        jr_copy(pool + pool_size, (const void *)address, size);
        pool_size += size;
    }
    return last;
}

static void link(Index index, UInt id)
{
    Addr cell = instructions[id].address / CELL;
    instructions[id].next = (UInt)jr_map_get(&indexes[index], cell);
    jr_map_put(&indexes[index], &jr_core_allocator, cell, id);
}

static UInt find_first(Addr address, UInt size)
{
    UInt id = (UInt)jr_map_get(&indexes[FIRSTS], address / CELL);
    while (id && (instructions[id].address != address || !instructions[id].size != !size))
        id = instructions[id].next;
    return id;
}

static uint64_t version_key(Addr address, const void *bytes, UInt size, UInt body, UInt writers)
{
    return jr_digest(jr_digest_word(address, (uint64_t)writers << 32 | body), bytes, size);
}

UInt instructions_find(Addr address, UInt size, UInt body)
{
    UInt writers = size && (!body || bodies[body].is_habit) ? tracking_writers(address, size) : 0;
    UInt id = find_first(address, size);
    if (!id) {
        link(FIRSTS, add(address, size, body, writers));
        return last;
    }
    if (is_wanted(id, address, size, body, writers))
        return id;
    uint64_t key = version_key(address, (const void *)address, size, body, writers);
    id = (UInt)jr_map_get(&versions, key);
    if (is_wanted(id, address, size, body, writers))
        return id;
    link(LATER, add(address, size, body, writers));
    jr_map_put(&versions, &jr_core_allocator, key, last);
    return last;
}

void instructions_reopen(UInt id)
{
    Instruction *old = &instructions[id];
    Bool is_later = find_first(old->address, old->size) != 0;
    old->state = INSTRUCTION_OPEN;
    link(is_later ? LATER : FIRSTS, id);
    if (is_later)
        jr_map_put(&versions, &jr_core_allocator,
                   version_key(old->address, old->size ? instructions_bytes(old) : NULL, old->size,
                               0, old->writers),
                   id);
}

/* Moves those of the cell that have changed their state out of the index. */
static void tidy(Index index, Addr cell)
{
    UInt id = (UInt)jr_map_remove(&indexes[index], cell);
    for (UInt next = 0; id; id = next) {
        next = instructions[id].next;
        if (instructions[id].state != INSTRUCTION_CLOSED)
            link(instructions[id].state == INSTRUCTION_GONE ? GONE : index, id);
    }
}

void instructions_tidy(InstructionList list)
{
    for (SizeT i = 0; i < list.count; i++) {
        Addr cell = instructions[list.ids[i]].address / CELL;
        if (i && instructions[list.ids[i - 1]].address / CELL == cell)
            continue;
        for (Index index = 0; index < INDEXES; index++)
            tidy(index, cell);
    }
}

static void list_chain(UInt id, InstructionState state, Addr start, Addr end)
{
    for (; id; id = instructions[id].next) {
        const Instruction *known = &instructions[id];
        if (known->state != state || known->address < start || known->address >= end)
            continue;
        ROOM_FOR(listed, listed_capacity, listed_count);
        listed[listed_count++] = id;
    }
}

/* Takes the shorter way: through the range's cells, or through the index's. */
static void list_index(const JrMap *index, InstructionState state, Addr start, Addr end)
{
    Addr first = start / CELL;
    Addr span = (end - 1) / CELL - first;
    for (Addr i = 0; span < index->capacity / 4 && i <= span; i++)
        list_chain((UInt)jr_map_get(index, first + i), state, start, end);
    for (size_t i = 0; span >= index->capacity / 4 && i < index->capacity; i++) {
        if (index->slots[i].key - first <= span)
            list_chain((UInt)index->slots[i].value, state, start, end);
    }
}

static Int compare_ids(const void *first, const void *second)
{
    const Instruction *a = &instructions[*(const UInt *)first];
    const Instruction *b = &instructions[*(const UInt *)second];
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    if (!a->size != !b->size)
        return a->size ? 1 : -1;
    return (a > b) - (a < b);
}

void instructions_sort(UInt *ids, SizeT count)
{
    if (count > 1)
        VG_(ssort)(ids, count, sizeof *ids, compare_ids);
}

InstructionList instructions_list(InstructionState state, Addr start, Addr end)
{
    listed_count = 0;
    for (Index index = 0; start < end && index < INDEXES; index++) {
        if ((index == GONE) == (state == INSTRUCTION_GONE))
            list_index(&indexes[index], state, start, end);
    }
    instructions_sort(listed, listed_count);
    return (InstructionList){listed, listed_count};
}
