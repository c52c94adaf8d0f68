/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows the names of generated code, and hands them to the instructions that ran under them. */
#include "jitreg/tool/code/naming.h"

#include "pub_tool_debuginfo.h"

#include "jitreg/tool/code/bodies.h"
#include "jitreg/tool/code/edges.h"
#include "jitreg/tool/code/habits.h"
#include "jitreg/tool/code/instructions.h"
#include "jitreg/tool/code/revivals.h"
#include "jitreg/tool/symbols/functions.h"

enum {
    UNNAMED_GAP = 256 /* bytes that did not run, after which code with no name is another body */
};

static void look_around(Surroundings *around, Addr address)
{
    Region region = places_region(address);
    *around = (Surroundings){.region = region, .start = region.start, .end = region.end};
    if (region.kind == REGION_JIT) {
        around->entry = revivals_enter(address);
    } else if (region.kind == REGION_UNNAMED) {
        around->body = habits_find(address);
        if (around->body) {
            around->start = VG_MAX(region.start, bodies[around->body].start);
            around->end = VG_MIN(region.end, bodies[around->body].end);
        }
    } else {
        UInt line = 0;
        around->body = bodies_in_object(&region, address);
        around->end = bodies[around->body].end;
        around->has_lines = bodies[around->body].has_lines ||
                            VG_(get_linenum)(VG_(current_DiEpoch)(), address, &line);
    }
}

UInt naming_find(Surroundings *around, Addr address, UInt size)
{
    if (address < around->start || address >= around->end)
        look_around(around, address);
    UInt known = instructions_last();
    UInt id = instructions_find(address, size, around->body);
    if (id > known && around->has_lines)
        instructions[id].position = positions_in_object(address);
    else if (around->entry.handle)
        instructions[id].position = positions_in_entry(&around->entry, address);
    return id;
}

static InstructionList part_of(InstructionList list, SizeT first, SizeT end)
{
    return (InstructionList){list.ids + first, end - first};
}

/* Whether memory holds, at each address of the list, one of the versions that ran there. */
static Bool is_in_place(InstructionList list)
{
    Bool matches = False;
    for (SizeT i = 0; i < list.count; i++) {
        const Instruction *instruction = &instructions[list.ids[i]];
        if (!instruction->size)
            continue;
        matches = matches || !instructions_is_overwritten(instruction);
        if (i + 1 < list.count && instructions[list.ids[i + 1]].address == instruction->address)
            continue;
        if (!matches)
            return False;
        matches = False;
    }
    return True;
}

static void give_entry(InstructionList list, const JitEntryRef *entry, const HChar *name)
{
    if (!list.count)
        return;
    UInt body = bodies_of_entry(entry, name);
    Bool is_gone = instructions[list.ids[0]].state == INSTRUCTION_GONE;
    /* A buffer is filled bit by bit, after it was named. */
    if (!is_gone && (!bodies[body].bytes || entry->is_buffer) && is_in_place(list))
        bodies_keep_bytes(body);
    for (SizeT i = 0; i < list.count; i++) {
        Instruction *instruction = &instructions[list.ids[i]];
        instruction->body = body;
        /* Lines that came after other code took its place are that code's. */
        if (instruction->size &&
            (is_gone || !instruction->position.file || !instructions_is_overwritten(instruction)))
            instruction->position = positions_in_entry(entry, instruction->address);
    }
}

/* A body begins wherever a function seems to, and after each long gap. */
static void give_no_name(InstructionList list, Bool may_get_name)
{
    for (SizeT first = 0, i = 0; first < list.count; first = i) {
        Addr start = instructions[list.ids[first]].address;
        Addr end = start;
        for (; i < list.count; i++) {
            const Instruction *next = &instructions[list.ids[i]];
            if (next->address > start &&
                (end == start || next->address > end + UNNAMED_GAP || (!next->size && next->flags)))
                break;
            end = next->size ? VG_MAX(end, next->address + next->size) : end;
        }
        UInt body = end > start ? bodies_of_unnamed(start, end, may_get_name) : 0;
        if (body && is_in_place(part_of(list, first, i)))
            bodies_keep_bytes(body);
        for (SizeT k = first; k < i; k++)
            instructions[list.ids[k]].body = body;
    }
}

static void set_state(InstructionList list, InstructionState state)
{
    for (SizeT i = 0; i < list.count; i++)
        instructions[list.ids[i]].state = (UChar)state;
}

static void finish_closing(InstructionList list)
{
    for (SizeT i = 0; i < list.count; i++) {
        if (!instructions[list.ids[i]].size)
            edges_close(list.ids[i]);
    }
    instructions_tidy(list);
}

/* Goes by the entries that are live. If `is_going`, the code is being unmapped. */
static void give_live_names(InstructionList list, Bool is_going)
{
    for (SizeT first = 0, i = 0; first < list.count; first = i) {
        JitSymbol symbol;
        Addr start = instructions[list.ids[first]].address;
        Addr end = ~(Addr)0;
        Bool is_named = VG_(jit_lookup)(start, &symbol);
        if (is_named)
            end = symbol.piece_end;
        else if (places_region(start).kind == REGION_UNNAMED)
            VG_(jit_narrow_to_unregistered)(start, &start, &end);
        else
            end = start + 1;
        for (i++; i < list.count && instructions[list.ids[i]].address < end;)
            i++;
        if (is_named)
            give_entry(part_of(list, first, i), &symbol.entry, symbol.name);
        else
            give_no_name(part_of(list, first, i), !is_going);
        Bool is_final = is_named && !symbol.entry.is_buffer;
        if (is_going)
            set_state(part_of(list, first, i), is_final ? INSTRUCTION_CLOSED : INSTRUCTION_GONE);
        if (is_going && is_final)
            revivals_note(part_of(list, first, i));
    }
}

void naming_update(void)
{
    give_live_names(instructions_list(INSTRUCTION_OPEN, 0, ~(Addr)0), False);
}

static void on_unmapped(Addr start, Addr end)
{
    InstructionList list = instructions_list(INSTRUCTION_GONE, start, end);
    habits_note(list);
    set_state(list, INSTRUCTION_CLOSED);
    instructions_tidy(list);
    list = instructions_list(INSTRUCTION_OPEN, start, end);
    give_live_names(list, True);
    finish_closing(list);
}

static void on_change(const JitChange *change)
{
    habits_leave(change->start, change->end, edges_close);
    if (change->kind == JitUnmapped) {
        on_unmapped(change->start, change->end);
        return;
    }
    if (change->kind == JitRetired && change->late)
        return;
    if (change->kind != JitRetired)
        bodies_renew(&change->entry, change->name);
    InstructionList list = instructions_list(change->is_gone ? INSTRUCTION_GONE : INSTRUCTION_OPEN,
                                             change->start, change->end);
    /* A name is also for the code that ran there before, if that is still what it names. */
    Bool adopts = change->kind == JitAdded && (change->late || is_in_place(list));
    if (adopts || change->kind == JitRetired)
        give_entry(list, &change->entry, change->name);
    else
        give_no_name(list, False);
    if (!adopts) {
        set_state(list, INSTRUCTION_CLOSED);
        finish_closing(list);
    }
    if (change->kind == JitRetired && change->start == change->entry.start &&
        change->end == change->entry.end)
        revivals_note(list);
}

/* A snapshot has code with no name under provisional functions. One that reaches past the range
 * holds other code too, and must not get the range's name. */
static void keep_name_from_snapshots(InstructionList list, Addr end)
{
    for (SizeT i = 0; i < list.count; i++) {
        const Instruction *instruction = &instructions[list.ids[i]];
        const Body *body = instruction->body ? &bodies[instruction->body] : NULL;
        if (body && body->start == instruction->address && body->end > end)
            functions_forget_unnamed(body->start, body->start + 1);
    }
}

/* Other code under the same name and range is a new version, though its entry stays the same. */
static void renew_if_overwritten(InstructionList list, Addr start, Addr end)
{
    JitSymbol symbol;
    if (is_in_place(list) || !VG_(jit_lookup)(start, &symbol) || symbol.start != start ||
        symbol.end != end || symbol.piece_end != end)
        return;
    give_entry(list, &symbol.entry, symbol.name);
    /* The name has not outlasted those lookups. */
    if (VG_(jit_lookup)(start, &symbol))
        bodies_renew(&symbol.entry, symbol.name);
    set_state(list, INSTRUCTION_CLOSED);
    finish_closing(list);
    revivals_note(list);
    VG_(jit_discard)(start, end);
}

static void before_naming(Addr start, Addr end)
{
    InstructionList list = instructions_list(INSTRUCTION_OPEN, start, end);
    keep_name_from_snapshots(list, end);
    renew_if_overwritten(list, start, end);
}

static void on_objects_unmapped(void)
{
    bodies_forget_objects();
    edges_forget_objects();
}

void naming_start(void)
{
    VG_(jit_listen)(on_change);
    VG_(jit_listen_before_naming)(before_naming);
    places_on_objects_unmapped(on_objects_unmapped);
}
