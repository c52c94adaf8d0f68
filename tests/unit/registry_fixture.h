/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A registry with a host for it: epochs, stacks to freeze, and a heap that counts and can fail. */
#ifndef TESTS_UNIT_REGISTRY_FIXTURE_H
#define TESTS_UNIT_REGISTRY_FIXTURE_H

#include "jitreg/registry/registry.h"

#include "heap.h"

typedef struct {
    JrRegistry registry;
    Heap heap;
    uint32_t epoch;
    size_t released_attachments;
} Fixture;

static inline uint32_t fixture_end_epoch(void *context)
{
    return ((Fixture *)context)->epoch++;
}

/* A stack is just the epoch it was frozen in, or 0. */
static inline void fixture_freeze(void *context, void *stack, uint32_t epoch)
{
    (void)context;
    if (!*(uint32_t *)stack)
        *(uint32_t *)stack = epoch;
}

static inline void fixture_release_attachment(void *context, JrAttachmentKind kind, void *data)
{
    (void)kind;
    (void)data;
    ((Fixture *)context)->released_attachments++;
}

static inline Fixture *fixture_new(void)
{
    Fixture *fixture = calloc(1, sizeof *fixture);
    heap_init(&fixture->heap, 0);
    fixture->epoch = 1;
    jr_registry_init(&fixture->registry, &fixture->heap.allocator,
                     (JrRegistryHost){.release_attachment = fixture_release_attachment,
                                      .context = fixture,
                                      .epochs = {fixture_end_epoch, fixture_freeze, fixture}});
    return fixture;
}

static inline void fixture_delete(Fixture *fixture)
{
    jr_registry_free(&fixture->registry);
    size_t leaked = fixture->heap.bytes;
    free(fixture);
    assert_int_equal(leaked, 0);
}

/* The name of `address` in a stack frozen in `epoch`, or today if that is 0; "" for none. */
static inline const char *fixture_name(const Fixture *fixture, uint32_t epoch, uint64_t address,
                                       uint64_t *offset)
{
    const JitEntry *entry =
        jr_registry_resolve(&fixture->registry, epoch ? epoch : fixture->epoch, address, offset);
    return entry ? entry->name : "";
}

static inline uint64_t fixture_random(uint64_t *seed, uint64_t bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (*seed >> 33) % bound;
}

#endif
