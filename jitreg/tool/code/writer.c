/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns counters into the records of code mode. */
#include "jitreg/tool/code/writer.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "jitreg/base/map.h"
#include "jitreg/tool/code/bodies.h"
#include "jitreg/tool/code/counters.h"
#include "jitreg/tool/code/edges.h"
#include "jitreg/tool/code/instructions.h"
#include "jitreg/tool/code/naming.h"
#include "jitreg/tool/emitters/records.h"
#include "jitreg/tool/output/recording.h"
#include "jitreg/tool/symbols/functions.h"
#include "jitreg/trace/code_items.h"

enum {
    DATA_SIZE = 4096 /* of one record; a chunk wastes no more at its end */
};

typedef struct {
    ULong self, calls;
} Cost;

/* All arrays are by id. */
static struct {
    ULong id_base;
    ULong total;
    UInt last_body;
    JrMap first_bodies; /* by function, of those that ran */
    UInt *places;       /* an instruction's index in its body, plus one; 0 if it did not run */
    UInt *order;        /* those that ran, by body and address */
    UInt *firsts;       /* where a body's begin in `order` */
    /* Those of one thread. They are back at zero after each. */
    ULong *sums[TERM_KINDS];
    ULong *body_calls;
    Bool *body_ran;
    Cost *costs; /* by function */
    size_t cost_capacity;
    UChar data[DATA_SIZE + JR_ITEM_MAX];
} work;

static void *zeros(SizeT last, SizeT size)
{
    return VG_(calloc)("jitreg.writer", last + 2, size);
}

static ULong file_id(UInt id)
{
    return id ? work.id_base + id : 0;
}

ULong writer_ids(void)
{
    return VG_MAX(VG_MAX(bodies_last(), bodies_last_object()), positions_last_inlined());
}

static void write_data(JrFields fields, const UChar *data, SizeT size)
{
    jr_encode_data(&recording_encoder, &fields, data, size);
}

/* ---- The code ---- */

static void mark_what_ran(UInt thread, const Tally *tallies, SizeT count)
{
    (void)thread;
    for (const Tally *tally = tallies; tally < tallies + count; tally++) {
        UInt left = 0;
        for (const Term *term = counters_terms(tally->counter, &left); left--; term++) {
            work.places[term->kind == TERM_EDGE ? edges[term->id].site : term->id] = 1;
        }
    }
}

static void put_in_order(void)
{
    UInt last = instructions_last();
    counters_visit(mark_what_ran);
    work.places[0] = 0;
    for (UInt id = 1; id <= last; id++)
        work.firsts[instructions[id].body] += work.places[id];
    for (UInt body = 1; body <= bodies_last() + 1; body++)
        work.firsts[body] += work.firsts[body - 1];
    for (UInt id = last; id; id--) {
        if (work.places[id])
            work.order[--work.firsts[instructions[id].body]] = id;
    }
    for (UInt body = 1; body <= bodies_last(); body++) {
        UInt *ids = work.order + work.firsts[body];
        UInt count = work.firsts[body + 1] - work.firsts[body];
        instructions_sort(ids, count);
        for (UInt i = 0; i < count; i++)
            work.places[ids[i]] = i + 1;
    }
}

static void write_instructions(UInt body, const UInt *ids, UInt count)
{
    for (UInt first = 0, i = 0; first < count; first = i) {
        JrInstructionItem last = {.address = bodies[body].start};
        UChar *end = work.data;
        for (; i < count && end < work.data + DATA_SIZE; i++) {
            const Instruction *next = &instructions[ids[i]];
            JrInstructionItem item = {next->address,
                                      next->position.file,
                                      next->position.line,
                                      file_id(next->position.inlined),
                                      instructions_bytes(next),
                                      next->size,
                                      next->flags};
            end = jr_put_instruction(end, &last, &item);
        }
        write_data((JrFields){JR_RECORD_INSTRUCTIONS, 3, {file_id(body), first, i - first}, {NULL}},
                   work.data, (SizeT)(end - work.data));
    }
    for (UInt i = 0; i < count; i++) {
        const Instruction *next = &instructions[ids[i]];
        if (next->writers)
            emitter_records_write(file_id(body), i, next->writers, next->size);
    }
}

static void write_body(UInt id)
{
    const Body *body = &bodies[id];
    SizeT size = body->end - body->start;
    if (!jr_map_get(&work.first_bodies, body->function))
        jr_map_put(&work.first_bodies, &jr_core_allocator, body->function, id);
    recording_event(0, &(JrFields){JR_RECORD_BODY,
                                   8,
                                   {file_id(id), body->function, body->start, size, body->checksum,
                                    file_id(body->object), body->offset, body->bias},
                                   {NULL}});
    for (SizeT offset = 0; body->bytes && offset < size; offset += DATA_SIZE)
        write_data((JrFields){JR_RECORD_BYTES, 2, {file_id(id), offset}, {NULL}},
                   body->bytes + offset, VG_MIN(size - offset, DATA_SIZE));
    write_instructions(id, work.order + work.firsts[id], work.firsts[id + 1] - work.firsts[id]);
}

static void write_code(void)
{
    emitter_records_begin();
    for (UInt id = 1; id <= bodies_last_object(); id++) {
        ObjectFile file = bodies_object(id);
        recording_event(0, &(JrFields){JR_RECORD_OBJECT,
                                       4,
                                       {file_id(id), file.path, file.size, file.fingerprint},
                                       {NULL}});
    }
    for (UInt id = 1; id <= positions_last_inlined(); id++) {
        InlinedCall call = positions_inlined(id);
        recording_event(0, &(JrFields){JR_RECORD_INLINED,
                                       4,
                                       {file_id(id), file_id(call.outer), call.file, call.line},
                                       {call.name}});
    }
    for (UInt id = 1; id <= bodies_last(); id++) {
        if (work.firsts[id + 1] > work.firsts[id])
            write_body(id);
    }
}

/* ---- One thread's counts ---- */

static Cost *cost_of(UInt function)
{
    Bool reserved = JR_RESERVE(&jr_core_allocator, work.costs, work.cost_capacity,
                               (size_t)functions_last() + 1);
    tl_assert(reserved);
    return &work.costs[function];
}

/* Collection may have begun or ended between the terms that should cancel. */
static ULong take_sum(TermKind kind, UInt id)
{
    Long sum = (Long)work.sums[kind][id];
    work.sums[kind][id] = 0;
    return sum > 0 ? (ULong)sum : 0;
}

static void write_edge(UInt thread, UInt id, ULong count)
{
    const Edge edge = edges[id];
    UInt body = edge.site ? instructions[edge.site].body : 0;
    Target target = edges_target(id);
    Bool stays = body && functions_are_one(bodies[body].function, target.function);
    if (edge.is_jump && stays)
        return;
    /* A call into the caller's own middle fetches an address, or is a retpoline. */
    if (!target.is_stub && (target.is_entry || (!edge.is_jump && !stays))) {
        cost_of(target.function)->calls += count;
        work.body_calls[target.body ? target.body
                                    : jr_map_get(&work.first_bodies, target.function)] += count;
    }
    if (!body || edges_is_implied(id))
        return;
    target = edges_final_target(id);
    UInt flags = (edge.is_jump ? JR_CALLS_JUMP : 0) | (target.is_entry ? JR_CALLS_ENTRY : 0);
    recording_event(0, &(JrFields){JR_RECORD_CALLS,
                                   7,
                                   {thread, file_id(body), work.places[edge.site] - 1,
                                    target.address, target.function, flags, count},
                                   {NULL}});
}

static void write_counts(UInt thread, UInt body)
{
    const UInt *ids = work.order + work.firsts[body];
    UInt count = work.firsts[body + 1] - work.firsts[body];
    Cost *cost = cost_of(bodies[body].function);
    for (UInt i = 0; i < count; work.body_calls[body] = 0) {
        JrCountItem last = {0};
        UChar *end = work.data;
        for (; i < count && end < work.data + DATA_SIZE; i++) {
            JrCountItem item = {i + 1, take_sum(TERM_RAN, ids[i]), take_sum(TERM_TAKEN, ids[i])};
            item.taken = VG_MIN(item.taken, item.count);
            cost->self += item.count;
            end = item.count ? jr_put_count(end, &last, &item) : end;
        }
        write_data(
            (JrFields){JR_RECORD_COUNTS, 3, {thread, file_id(body), work.body_calls[body]}, {NULL}},
            work.data, (SizeT)(end - work.data));
    }
}

/* Each function is a context of its own, under its own id. */
static void write_costs(UInt thread)
{
    for (UInt id = 1; id < work.cost_capacity; id++) {
        Cost cost = work.costs[id];
        if (!cost.self && !cost.calls)
            continue;
        recording_fact(&(JrFields){JR_RECORD_CONTEXT, 3, {id, 0, id}, {NULL}});
        recording_event(
            0, &(JrFields){JR_RECORD_COST, 4, {thread, id, cost.calls, cost.self}, {NULL}});
        work.total += cost.self;
        work.costs[id] = (Cost){0};
    }
}

static void write_thread(UInt thread, const Tally *tallies, SizeT count)
{
    for (const Tally *tally = tallies; tally < tallies + count; tally++) {
        UInt left = 0;
        for (const Term *term = counters_terms(tally->counter, &left); left--; term++) {
            work.sums[term->kind][term->id] += term->takes_back ? -tally->value : tally->value;
            if (term->kind != TERM_EDGE)
                work.body_ran[instructions[term->id].body] = True;
        }
    }
    for (UInt id = 1; id <= edges_last(); id++) {
        ULong sum = work.sums[TERM_EDGE][id] ? take_sum(TERM_EDGE, id) : 0;
        if (sum)
            write_edge(thread, id, sum);
    }
    for (UInt body = 1; body <= work.last_body; body++) {
        if (work.body_ran[body])
            write_counts(thread, body);
        work.body_ran[body] = False;
        work.body_calls[body] = 0;
    }
    write_costs(thread);
}

ULong writer_write(ULong id_base)
{
    naming_update();
    work.id_base = id_base;
    work.total = 0;
    work.last_body = bodies_last();
    work.places = zeros(instructions_last(), sizeof(UInt));
    work.order = zeros(instructions_last(), sizeof(UInt));
    work.firsts = zeros(bodies_last(), sizeof(UInt));
    work.body_calls = zeros(bodies_last(), sizeof(ULong));
    work.body_ran = zeros(bodies_last(), sizeof(Bool));
    for (TermKind kind = 0; kind < TERM_KINDS; kind++)
        work.sums[kind] =
            zeros(kind == TERM_EDGE ? edges_last() : instructions_last(), sizeof(ULong));
    /* Functions that are found from here on write themselves. */
    functions_write_all();
    put_in_order();
    write_code();
    counters_visit(write_thread);
    void *arrays[] = {work.places,           work.order,          work.firsts,
                      work.body_calls,       work.body_ran,       work.sums[TERM_RAN],
                      work.sums[TERM_TAKEN], work.sums[TERM_EDGE]};
    for (size_t i = 0; i < JR_COUNT(arrays); i++)
        VG_(free)(arrays[i]);
    jr_map_free(&work.first_bodies, &jr_core_allocator);
    return work.total;
}
