/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The table of edges, and the cache through which indirect calls and jumps find theirs. */
#include "jitreg/tool/code/edges.h"

#include "pub_tool_vki.h"

#include "pub_tool_aspacemgr.h"

#include "jitreg/base/map.h"
#include "jitreg/cache/digest.h"
#include "jitreg/tool/arch.h"
#include "jitreg/tool/code/bodies.h"
#include "jitreg/tool/code/counters.h"
#include "jitreg/tool/code/habits.h"
#include "jitreg/tool/code/instructions.h"
#include "jitreg/tool/code/revivals.h"
#include "jitreg/tool/code/room.h"

enum {
    CACHE_SIZE = 1 << 13
};

#define SEVERAL_EXITS UINT64_MAX

typedef struct {
    Addr target;
    UInt site;
    UInt counter;
} CachedEdge;

Edge *edges;

static size_t capacity;
static UInt last;
static JrMap latest;     /* by site and target */
static JrMap all;        /* by those and by what lay there */
static JrMap stub_exits; /* a stub's body, to the edge by which it leads to a function */
static CachedEdge cache[CACHE_SIZE];
static UInt unloads;

UInt edges_last(void)
{
    return last;
}

static CachedEdge *cached(UWord site, Addr target)
{
    return &cache[(site + (target >> 4) + (target >> 12)) % CACHE_SIZE];
}

/* Fills in what lies at the edge's address now. */
static void aim(Edge *edge, Bool is_taken)
{
    Region region = places_region(edge->address);
    Bool is_generated = region.kind == REGION_JIT || region.kind == REGION_UNNAMED;
    UInt habit = region.kind == REGION_UNNAMED ? habits_find(edge->address) : 0;
    if (habit) {
        edge->landing = habits_landing(edge->address, habit);
    } else if (is_generated &&
               (!is_taken || VG_(am_is_valid_for_client)(edge->address, 1, VKI_PROT_NONE))) {
        if (region.kind == REGION_JIT)
            revivals_enter(edge->address);
        edge->landing = instructions_find(edge->address, 0, 0);
        instructions[edge->landing].flags |=
            !edge->is_jump || instructions[edge->site].state == INSTRUCTION_FIXED;
    } else if (region.kind == REGION_STUB || region.kind == REGION_OPAQUE) {
        edge->body = bodies_in_object(&region, edge->address);
    } else {
        JrCodePlace place = places_find(edge->address);
        edge->function = place.function;
        edge->is_entry = place.at == JR_AT_ENTRY;
    }
}

static void note_stub_exit(UInt id)
{
    const Edge *edge = &edges[id];
    UInt from = edge->site ? instructions[edge->site].body : 0;
    if (!from || !bodies[from].is_stub || (edge->body && bodies[edge->body].is_stub))
        return;
    jr_map_put(&stub_exits, &jr_core_allocator, from,
               jr_map_get(&stub_exits, from) ? SEVERAL_EXITS : id);
}

static UInt add(Edge edge)
{
    ROOM_FOR(edges, capacity, last + (size_t)1);
    edges[++last] = edge;
    if (edge.landing) {
        edges[last].next = instructions[edge.landing].first_edge;
        instructions[edge.landing].first_edge = last;
    }
    return last;
}

static UInt find(UInt site, Addr target, Bool is_jump, Bool is_taken)
{
    uint64_t key = jr_digest_word(jr_digest_word(0, target), site);
    UInt id = (UInt)jr_map_get(&latest, key);
    if (id && (edges[id].landing ? instructions[edges[id].landing].state == INSTRUCTION_OPEN
                                 : edges[id].unloads == unloads))
        return id;
    Edge edge = {.site = site, .is_jump = is_jump, .address = target, .unloads = unloads};
    aim(&edge, is_taken);
    uint64_t identity = jr_digest_word(jr_digest_word(key, edge.landing),
                                       (uint64_t)edge.body << 32 | edge.function);
    id = (UInt)jr_map_get(&all, identity);
    if (!id) {
        jr_map_put(&all, &jr_core_allocator, identity, id = add(edge));
        note_stub_exit(id);
    }
    edges[id].unloads = unloads;
    jr_map_put(&latest, &jr_core_allocator, key, id);
    return id;
}

UInt edges_find(UInt site, Addr target, Bool is_jump)
{
    return find(site, target, is_jump, False);
}

/* Gives its counter. */
static UInt count_edge(UInt id)
{
    if (!edges[id].counter)
        edges[id].counter = counters_find(&(Term){id, TERM_EDGE, False}, 1, 1, 0);
    counters_now[edges[id].counter]++;
    return edges[id].counter;
}

__attribute__((noinline)) static void count_slowly(UInt site, Addr target, Bool is_jump)
{
    UInt counter = count_edge(find(site, target, is_jump, True));
    *cached(site, target) = (CachedEdge){target, site, counter};
}

void edges_count_arrival(Addr target)
{
    count_edge(find(0, target, False, True));
}

void edges_count_function(UInt function)
{
    static JrMap by_function;
    if (!jr_map_get(&by_function, function))
        jr_map_put(&by_function, &jr_core_allocator, function,
                   add((Edge){.function = function, .is_entry = True}));
    count_edge((UInt)jr_map_get(&by_function, function));
}

static inline void count(UWord site, Addr target, Bool is_jump)
{
    const CachedEdge *known = cached(site, target);
    if (JR_LIKELY(known->target == target && known->site == (UInt)site))
        counters_now[known->counter]++;
    else
        count_slowly((UInt)site, target, is_jump);
}

void edges_count_call(UWord site, Addr target)
{
    count(site, target, False);
}

void edges_count_jump(UWord site, Addr target)
{
    count(site, target, True);
}

void edges_close(UInt landing)
{
    for (UInt id = instructions[landing].first_edge; id; id = edges[id].next) {
        const Edge *edge = &edges[id];
        const Instruction *site = &instructions[edge->site];
        *cached(edge->site, edge->address) = (CachedEdge){0};
        /* Only an edge that goes through the cache has a counter of its own. */
        if (!edge->counter && (site->state == INSTRUCTION_OPEN || site->state == INSTRUCTION_FIXED))
            VG_(jit_discard)(site->address, site->address + 1);
    }
}

void edges_forget_objects(void)
{
    unloads++;
    jr_zero(cache, sizeof cache);
}

Target edges_target(UInt id)
{
    const Edge *edge = &edges[id];
    UInt body = edge->landing ? instructions[edge->landing].body : edge->body;
    if (body)
        return (Target){edge->address, bodies[body].function, body,
                        edge->address == bodies[body].start, bodies[body].is_stub};
    if (edge->landing)
        return (Target){edge->address, bodies_unnamed_function(edge->address), 0, True, False};
    return (Target){edge->address, edge->function, 0, edge->is_entry, False};
}

/* A stub that was called once went to the dynamic linker, which has filled its slot since. */
static Target read_stub(UInt body, Target stub)
{
    Region region = places_region(stub.address);
    if (region.kind != REGION_STUB || bodies_in_object(&region, stub.address) != body)
        return stub;
    Addr address = 0;
    if (!VG_(jit_read_guest)(&address, arch_stub_source(stub.address), sizeof address))
        return stub;
    RegionKind kind = places_region(address).kind;
    if (kind != REGION_SYMBOL && kind != REGION_STRIPPED)
        return stub;
    JrCodePlace place = places_find(address);
    return (Target){address, place.function, 0, place.at == JR_AT_ENTRY, False};
}

Target edges_final_target(UInt id)
{
    Target target = edges_target(id);
    uint64_t exit = target.is_stub ? jr_map_get(&stub_exits, edges[id].body) : SEVERAL_EXITS;
    if (exit == SEVERAL_EXITS)
        return target;
    return exit ? edges_target((UInt)exit) : read_stub(edges[id].body, target);
}

Bool edges_is_implied(UInt id)
{
    return jr_map_get(&stub_exits, instructions[edges[id].site].body) == id;
}
