/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A registry with lines and unwind rules, wired as the core wires them. It needs no test library,
 * so fuzzers and guests use it too. */
#ifndef TESTS_UNIT_TABLES_FIXTURE_H
#define TESTS_UNIT_TABLES_FIXTURE_H

#include <stdlib.h>

#include "jitreg/debuginfo/object.h"
#include "jitreg/debuginfo/records.h"

typedef struct {
    JrRegistry registry;
    JrLines lines;
    JrInlines inlines;
    JrUnwind unwind;
    JrRecords records;
    JrTables tables;
    uint32_t epoch;
    size_t drops;
    const char *last_cause;
} World;

static inline void world_changed(void *world, const JrChange *change)
{
    jr_unwind_follow(&((World *)world)->unwind, change);
}

static inline void world_release(void *world, JrAttachmentKind kind, void *data)
{
    (void)kind;
    jr_lines_release(&((World *)world)->lines, data);
}

static inline uint32_t world_end_epoch(void *world)
{
    return ((World *)world)->epoch++;
}

static inline void world_drop(void *context, const char *part, JrProblem problem)
{
    (void)part;
    World *world = context;
    world->drops++;
    world->last_cause = problem.cause;
}

static inline World *world_new(const JrAllocator *allocator, JrMachine machine)
{
    World *world = calloc(1, sizeof *world);
    jr_registry_init(
        &world->registry, allocator,
        (JrRegistryHost){
            world_changed, world_release, world, {.end_epoch = world_end_epoch, .context = world}});
    jr_lines_init(&world->lines, &world->registry);
    jr_unwind_init(&world->unwind, &world->registry.pool);
    world->inlines.lines = &world->lines;
    world->tables =
        (JrTables){&world->lines, &world->inlines, &world->unwind, machine, world_drop, world};
    world->epoch = 1;
    return world;
}

static inline void world_delete(World *world)
{
    jr_records_free(&world->records, &world->tables);
    jr_inlines_free(&world->inlines);
    jr_lines_free(&world->lines);
    jr_unwind_free(&world->unwind);
    jr_registry_free(&world->registry);
    free(world);
}

/* NULL if it was refused. */
static inline const JrSlot *world_name(World *world, const char *name, uint64_t start, uint64_t end)
{
    JrRegistration registration = {name, __builtin_strlen(name), start, end, .owner = 1};
    return jr_registry_add(&world->registry, &registration) == JR_REGISTRY_OK
               ? jr_registry_piece(&world->registry, start)
               : NULL;
}

/* Line 0, in the file "", where there is no position. */
static inline JrPosition world_position(const World *world, uint32_t epoch, uint64_t address)
{
    uint64_t offset = 0;
    const JitEntry *entry = jr_registry_resolve(&world->registry, epoch, address, &offset);
    JrPosition position = {"", "", 0};
    if (entry)
        jr_lines_find(&world->lines, entry, offset, &position);
    return position;
}

static inline JrChain world_chain(const World *world, uint32_t epoch, uint64_t address)
{
    uint64_t offset = 0;
    const JitEntry *entry = jr_registry_resolve(&world->registry, epoch, address, &offset);
    return entry ? jr_inlines_find(&world->inlines, entry, offset) : 0;
}

#endif
