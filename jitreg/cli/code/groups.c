/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each group is a made-up function, as in reading/totals.c. */
#include "jitreg/cli/code/groups.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/code/disassembler.h"
#include "jitreg/cli/code/emitters.h"
#include "jitreg/cli/code/versions.h"
#include "jitreg/cli/console/heap.h"

typedef struct {
    JrReading *reading;
    JrCode code;
    JrDisassembler *disassembler;
    JrMap in_body; /* a key that holds within the present body, to its group */
    JrMap lines;   /* file << 32 | line, to its group */
    JrEmitterView emitters;
    JrMap stacks; /* an emitter's frame, to its group */
} Grouper;

typedef uint32_t GroupFinder(Grouper *grouper, const JrBody *body, const JrInstruction *ran);

static uint32_t by_opcode(Grouper *grouper, const JrBody *body, const JrInstruction *ran)
{
    JrDecoded decoded = jr_decode_executed(grouper->disassembler, body->machine, ran->bytes,
                                           ran->size, ran->address);
    return jr_reading_group(grouper->reading, decoded.opcode);
}

static uint32_t by_line(Grouper *grouper, const JrBody *body, const JrInstruction *ran)
{
    bool has_line = ran->file && ran->line;
    uint64_t key = has_line ? (uint64_t)ran->file << 32 | ran->line : body->function;
    uint32_t group = (uint32_t)jr_map_get(&grouper->lines, key);
    if (group)
        return group;
    JrFunctions *functions = &grouper->reading->functions;
    group = has_line
                ? jr_reading_line(grouper->reading, ran->file, ran->line)
                : jr_reading_group(grouper->reading, jr_function_name(functions, body->function));
    jr_map_put(&grouper->lines, &jr_heap, key, group);
    return group;
}

/* Unrelated native functions may share a name, most of all in C++, whose inlined functions have
 * only the last part of theirs. So their file, or else their object, keeps them apart. */
static uint32_t add_source_function(Grouper *grouper, const JrBody *body, uint32_t inlining,
                                    uint32_t file)
{
    JrFunctions *functions = &grouper->reading->functions;
    JrFunction group = {.flags = JR_FUNCTION_SYNTHETIC};
    group.name =
        inlining ? grouper->code.inlinings[inlining].name : jr_body_plain_name(functions, body);
    if (jr_body_is_generated(functions, body))
        group.flags |= JR_FUNCTION_JIT;
    else if (file)
        group.flags |= JR_FUNCTION_STATIC;
    group.file = group.flags & JR_FUNCTION_STATIC ? file : 0;
    group.object = group.file ? 0 : functions->items[body->function].object;
    return jr_functions_add(functions, group);
}

/* The first file that is known for each frame of the body decides its group. */
static void find_source_functions(Grouper *grouper, const JrBody *body)
{
    jr_map_free(&grouper->in_body, &jr_heap);
    for (size_t i = 0; i < body->instruction_count; i++) {
        const JrInstruction *ran = &body->instructions[i];
        if (ran->file && !jr_map_get(&grouper->in_body, ran->inlining))
            jr_map_put(&grouper->in_body, &jr_heap, ran->inlining,
                       add_source_function(grouper, body, ran->inlining, ran->file));
    }
}

static uint32_t by_inline(Grouper *grouper, const JrBody *body, const JrInstruction *ran)
{
    if (ran == body->instructions)
        find_source_functions(grouper, body);
    uint32_t group = (uint32_t)jr_map_get(&grouper->in_body, ran->inlining);
    if (!group) {
        group = add_source_function(grouper, body, ran->inlining, 0);
        jr_map_put(&grouper->in_body, &jr_heap, ran->inlining, group);
    }
    return group;
}

static uint32_t by_emitter(Grouper *grouper, const JrBody *body, const JrInstruction *ran)
{
    JrFunctions *functions = &grouper->reading->functions;
    JrEmitterPart parts[JR_INSTRUCTION_MAX];
    bool is_tracked = jr_emitter_parts(&grouper->emitters, ran, parts) != 0;
    if (!is_tracked && !jr_body_is_generated(functions, body))
        return jr_reading_group(grouper->reading, "<not generated>");
    uint32_t frame = is_tracked ? parts[0].frame : 0;
    uint32_t group = (uint32_t)jr_map_get(&grouper->stacks, frame);
    if (!group) {
        char *label = jr_emitter_label(&grouper->emitters, frame, 0, SIZE_MAX);
        group = jr_reading_group(grouper->reading, label);
        jr_map_put(&grouper->stacks, &jr_heap, frame, group);
        free(label);
    }
    return group;
}

static JrTotals add_up(Grouper *grouper, GroupFinder *find_group)
{
    const JrCode *code = &grouper->code;
    JrTotals totals = {.whole = code->selected, .only_self = true};
    size_t capacity = 0;
    JR_COVER(totals.rows, capacity, 0);
    for (const JrBody *body = code->bodies; body < code->bodies + code->body_count; body++) {
        if (!body->is_selected)
            continue;
        totals.calls += body->calls;
        if (jr_body_is_generated(&grouper->reading->functions, body))
            totals.jit += body->self;
        for (size_t i = 0; i < body->instruction_count; i++) {
            uint32_t group = find_group(grouper, body, &body->instructions[i]);
            JR_COVER(totals.rows, capacity, group);
            totals.rows[group].function = group;
            totals.rows[group].figures.self += body->instructions[i].count;
        }
    }
    for (size_t i = 0; i < capacity; i++)
        if (totals.rows[i].function)
            totals.rows[totals.count++] = totals.rows[i];
    return totals;
}

JrTotals jr_groups_read(JrReading *reading, const JrOptions *options, JrGrouping grouping)
{
    GroupFinder *find_group = grouping == JR_BY_OPCODE                              ? by_opcode
                              : grouping == JR_BY_EMITTER                           ? by_emitter
                              : grouping == JR_BY_INLINE                            ? by_inline
                              : grouping == JR_BY_LINE && jr_code_is_named(options) ? by_line
                                                                                    : NULL;
    if (!find_group)
        return jr_totals_read(reading, options, grouping);
    Grouper grouper = {reading, jr_code_read(reading, options),
                       .disassembler = jr_disassembler_new()};
    if (grouping == JR_BY_EMITTER && !grouper.code.tracks_emitters)
        jr_fail("--by=emitter needs a recording of --mode=code --track-emitters=yes");
    grouper.emitters = jr_emitter_view_new(&grouper.code, &reading->functions, options);
    JrTotals totals = add_up(&grouper, find_group);
    jr_map_free(&grouper.in_body, &jr_heap);
    jr_map_free(&grouper.lines, &jr_heap);
    jr_map_free(&grouper.stacks, &jr_heap);
    jr_emitter_view_free(&grouper.emitters);
    jr_disassembler_free(grouper.disassembler);
    jr_code_free(&grouper.code);
    return totals;
}
