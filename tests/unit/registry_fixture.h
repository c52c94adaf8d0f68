/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A registry with a host for it: epochs, stacks to freeze, and a heap that counts and can fail. */
#ifndef TESTS_UNIT_REGISTRY_FIXTURE_H
#define TESTS_UNIT_REGISTRY_FIXTURE_H

#include <malloc.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "jitreg/base/bytes.h"
#include "jitreg/registry/registry.h"

typedef struct {
    JrRegistry registry;
    JrAllocator allocator;
    size_t bytes;   /* in use */
    size_t fail_in; /* the allocation that fails, counting from 1; 0 for none */
    uint32_t epoch;
    size_t released_attachments;
} Fixture;

static inline void *fixture_allocate(void *context, size_t size)
{
    Fixture *fixture = context;
    if (fixture->fail_in && --fixture->fail_in == 0)
        return NULL;
    void *block = malloc(size);
    fixture->bytes += malloc_usable_size(block);
    return block;
}

static inline void fixture_release(void *context, void *block)
{
    ((Fixture *)context)->bytes -= malloc_usable_size(block);
    free(block);
}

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
    fixture->allocator = (JrAllocator){fixture_allocate, fixture_release, fixture};
    fixture->epoch = 1;
    jr_registry_init(&fixture->registry, &fixture->allocator,
                     (JrRegistryHost){.release_attachment = fixture_release_attachment,
                                      .context = fixture,
                                      .epochs = {fixture_end_epoch, fixture_freeze, fixture}});
    return fixture;
}

static inline void fixture_delete(Fixture *fixture)
{
    jr_registry_free(&fixture->registry);
    size_t leaked = fixture->bytes;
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
