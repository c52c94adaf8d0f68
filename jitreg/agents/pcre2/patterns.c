/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/agents/pcre2/patterns.h"

#include <pthread.h>
#include <sys/mman.h>

enum {
    BUCKET_BITS = 16,
    SLOTS_AT_ONCE = 256,
};

typedef struct Slot {
    struct Slot *next;
    uintptr_t key;
    JrPattern pattern;
} Slot;

static Slot *buckets[1 << BUCKET_BITS];
static Slot *free_slots;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

__attribute__((constructor)) static void keep_whole_across_fork(void)
{
    pthread_atfork(lock, unlock, unlock);
}

/* The plain address would make a leaked pattern look reachable. */
static uintptr_t key_of(const void *code)
{
    return ~(uintptr_t)code;
}

/* The link to the code's slot, or the null link where that belongs. */
static Slot **link_to(const void *code)
{
    Slot **link = &buckets[key_of(code) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - BUCKET_BITS)];
    while (*link && (*link)->key != key_of(code))
        link = &(*link)->next;
    return link;
}

static void give_back(Slot *slot)
{
    slot->next = free_slots;
    free_slots = slot;
}

static Slot *new_slot(const void *code)
{
    if (!free_slots) {
        Slot *slots = mmap(NULL, SLOTS_AT_ONCE * sizeof *slots, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (slots == MAP_FAILED)
            return NULL;
        for (size_t i = 0; i < SLOTS_AT_ONCE; i++)
            give_back(&slots[i]);
    }
    Slot *slot = free_slots;
    free_slots = slot->next;
    slot->next = NULL;
    slot->key = key_of(code);
    return slot;
}

bool jr_patterns_put(const void *code, const JrPattern *pattern)
{
    lock();
    Slot **link = link_to(code);
    Slot *slot = *link ? *link : new_slot(code);
    *link = slot;
    if (slot)
        slot->pattern = *pattern;
    unlock();
    return slot;
}

bool jr_patterns_get(const void *code, JrPattern *pattern)
{
    lock();
    const Slot *slot = *link_to(code);
    if (slot)
        *pattern = slot->pattern;
    unlock();
    return slot;
}

bool jr_patterns_remove(const void *code, JrPattern *pattern)
{
    lock();
    Slot **link = link_to(code);
    Slot *slot = *link;
    if (slot) {
        *pattern = slot->pattern;
        *link = slot->next;
        give_back(slot);
    }
    unlock();
    return slot;
}
