/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Opens the instructions of a retired body again. */
#include "jitreg/tool/code/revivals.h"

#include "pub_tool_mallocfree.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/map.h"
#include "jitreg/cache/digest.h"
#include "jitreg/tool/code/bodies.h"
#include "jitreg/tool/emitters/tracking.h"

typedef struct {
    UInt body;
    UInt count;
    UInt ids[];
} Retired;

static JrMap retired;

static uint64_t key_of(const Body *body)
{
    return jr_digest_word(jr_digest_word(jr_digest_word(body->function, body->start), body->end),
                          body->checksum);
}

void revivals_note(InstructionList list)
{
    UInt body = list.count ? instructions[list.ids[0]].body : 0;
    if (!body || !bodies[body].bytes)
        return;
    Retired *old = VG_(malloc)("jitreg.retired", sizeof *old + list.count * sizeof(UInt));
    *old = (Retired){body, (UInt)list.count};
    jr_copy(old->ids, list.ids, list.count * sizeof(UInt));
    VG_(free)((void *)(UWord)jr_map_get(&retired, key_of(&bodies[body])));
    jr_map_put(&retired, &jr_core_allocator, key_of(&bodies[body]), (UWord)old);
}

static Bool is_back(const Retired *old, const Body *now, const JitEntryRef *entry)
{
    const Body *then = &bodies[old->body];
    if (then->start != now->start || then->end != now->end ||
        !jr_equal(then->bytes, now->bytes, now->end - now->start))
        return False;
    for (UInt i = 0; i < old->count; i++) {
        const Instruction *instruction = &instructions[old->ids[i]];
        Position position = positions_in_entry(entry, instruction->address);
        if (instruction->size && !jr_equal(&position, &instruction->position, sizeof position))
            return False;
        if (instruction->writers && !instructions_is_overwritten(instruction) &&
            instruction->writers != tracking_writers(instruction->address, instruction->size))
            return False;
    }
    return !instructions_list(INSTRUCTION_OPEN, now->start, now->end).count;
}

JitEntryRef revivals_enter(Addr address)
{
    JitSymbol symbol;
    if (!VG_(jit_lookup)(address, &symbol))
        return (JitEntryRef){0};
    UInt known = bodies_last();
    UInt body = bodies_of_entry(&symbol.entry, symbol.name);
    if (!bodies[body].bytes)
        bodies_keep_bytes(body);
    if (body <= known || !bodies[body].bytes || symbol.piece_start != symbol.start ||
        symbol.piece_end != symbol.end)
        return symbol.entry;
    Retired *old = (Retired *)(UWord)jr_map_get(&retired, key_of(&bodies[body]));
    if (old && is_back(old, &bodies[body], &symbol.entry)) {
        jr_map_remove(&retired, key_of(&bodies[body]));
        bodies_replace_last(old->body);
        for (UInt i = 0; i < old->count; i++)
            instructions_reopen(old->ids[i]);
        VG_(free)(old);
    }
    return symbol.entry;
}
