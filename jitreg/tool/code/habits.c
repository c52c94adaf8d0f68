/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counts the returns of code with no name, and finds the habits by address. */
#include "jitreg/tool/code/habits.h"

#include "pub_tool_mallocfree.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/map.h"
#include "jitreg/cache/digest.h"
#include "jitreg/tool/code/bodies.h"
#include "jitreg/tool/code/room.h"
#include "jitreg/tool/symbols/functions.h"
#include "jitreg/trace/code_items.h"

enum {
    RETURNS = 8,      /* that make a habit */
    CELL = 256,       /* bytes of addresses whose habits share a chain */
    TRIED_MAX = 1024, /* of a chain, from its newest */
};

typedef struct {
    UInt body;
    UInt count;
    UInt ids[]; /* of the instructions by which it is known */
} Habit;

typedef struct {
    const Habit *habit;
    UInt next;
} Link;

static JrMap returns; /* by the digest of the instructions */
static JrMap chains;  /* by cell */
static Link *links;
static size_t link_capacity;
static UInt last_link;
static UInt *landings; /* those that are handed out; their `flags` say so too */
static size_t landing_capacity;
static size_t landing_count;

/* Takes the first version at each address, since the others are patches. Gives their digest. */
static uint64_t take_firsts(InstructionList list, Habit *habit)
{
    uint64_t digest = 0;
    Addr previous = 0;
    for (SizeT i = 0; i < list.count; i++) {
        const Instruction *next = &instructions[list.ids[i]];
        if (!next->size || next->address == previous)
            continue;
        previous = next->address;
        digest = jr_digest(jr_digest_word(digest, previous), instructions_bytes(next), next->size);
        if (habit)
            habit->ids[habit->count++] = list.ids[i];
    }
    return digest;
}

/* `list` has the instructions of the body `model`. */
static void note_return(InstructionList list, Body model)
{
    uint64_t key = take_firsts(list, NULL);
    uint64_t count = jr_map_get(&returns, key) + 1;
    jr_map_put(&returns, &jr_core_allocator, key, count);
    if (count != RETURNS)
        return;
    Habit *habit = VG_(malloc)("jitreg.habit", sizeof *habit + list.count * sizeof(UInt));
    *habit = (Habit){bodies_of_unnamed(model.start, model.end, False), 0};
    bodies[habit->body].is_habit = True;
    take_firsts(list, habit);
    for (Addr cell = model.start / CELL; cell <= (model.end - 1) / CELL; cell++) {
        ROOM_FOR(links, link_capacity, last_link + (size_t)1);
        links[++last_link] = (Link){habit, (UInt)jr_map_get(&chains, cell)};
        jr_map_put(&chains, &jr_core_allocator, cell, last_link);
    }
}

void habits_note(InstructionList list)
{
    for (SizeT first = 0, i = 0; first < list.count; first = i) {
        UInt body = instructions[list.ids[first]].body;
        while (i < list.count && instructions[list.ids[i]].body == body)
            i++;
        if (body && (functions[bodies[body].function].flags & JR_FUNCTION_UNNAMED))
            note_return((InstructionList){list.ids + first, i - first}, bodies[body]);
    }
}

static Bool is_in_memory(const Habit *habit)
{
    for (UInt i = 0; i < habit->count; i++) {
        const Instruction *ran = &instructions[habit->ids[i]];
        UChar now[JR_INSTRUCTION_MAX];
        if (!VG_(jit_read_guest)(now, ran->address, ran->size) ||
            !jr_equal(now, instructions_bytes(ran), ran->size))
            return False;
    }
    return habit->count > 0;
}

UInt habits_find(Addr address)
{
    UInt link = (UInt)jr_map_get(&chains, address / CELL);
    for (UInt tried = 0; link && tried < TRIED_MAX; link = links[link].next, tried++) {
        const Habit *habit = links[link].habit;
        const Body *body = &bodies[habit->body];
        if (address >= body->start && address < body->end && is_in_memory(habit))
            return habit->body;
    }
    return 0;
}

UInt habits_landing(Addr address, UInt body)
{
    UInt id = instructions_find(address, 0, body);
    if (!instructions[id].flags) {
        ROOM_FOR(landings, landing_capacity, landing_count);
        landings[landing_count++] = id;
        instructions[id].flags = 1;
    }
    return id;
}

void habits_leave(Addr start, Addr end, void (*visit)(UInt landing))
{
    for (size_t i = landing_count; i--;) {
        UInt id = landings[i];
        if (instructions[id].address < start || instructions[id].address >= end)
            continue;
        landings[i] = landings[--landing_count];
        instructions[id].flags = 0;
        visit(id);
    }
}
