/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names of generated code: which entry owns an address now, and which did when a stack was
 * captured.
 *
 * An address belongs to the newest entry that covers it. An older entry keeps the pieces that were
 * not covered, and covered parts never come back. Ranges exclude their end. An operation takes two
 * binary searches plus a step for each piece in its range; one that fails changes nothing. */
#ifndef JITREG_REGISTRY_REGISTRY_H
#define JITREG_REGISTRY_REGISTRY_H

#include "jitreg/base/map.h"
#include "jitreg/base/text.h"
#include "jitreg/registry/history.h"

enum {
    JR_REGISTRY_LIMIT = 1 << 25 /* live entries, where one cut in two counts twice */
};

typedef enum {
    JR_REGISTRY_OK,
    JR_REGISTRY_EMPTY_NAME,
    JR_REGISTRY_BAD_RANGE,
    JR_REGISTRY_UNKNOWN_START,
    JR_REGISTRY_FULL,
    JR_REGISTRY_NO_MEMORY
} JrRegistryStatus;

typedef enum {
    JR_CHANGE_ADDED,
    JR_CHANGE_MOVED,
    JR_CHANGE_RETIRED
} JrChangeKind;

/* [start, end) gained or lost `entry`. What an addition or move displaces is retired first. */
typedef struct {
    JrChangeKind kind;
    const JitEntry *entry;
    uint64_t start;
    uint64_t end;
    uint64_t from; /* the old start of a moved entry */
    bool late;     /* of a retirement: the code stays, and a finer name for it follows */
} JrChange;

typedef enum {
    JR_ATTACHMENT_LINES,
    JR_ATTACHMENT_UNWIND,
    JR_ATTACHMENT_KINDS
} JrAttachmentKind;

/* Both functions may be NULL. They may look things up, but must not change the registry. */
typedef struct {
    void (*changed)(void *context, const JrChange *change);
    void (*release_attachment)(void *context, JrAttachmentKind kind, void *data);
    void *context;
    JrEpochs epochs; /* needed only if addresses are watched */
} JrRegistryHost;

typedef struct {
    JrRegistryHost host;
    size_t limit;      /* JR_REGISTRY_LIMIT; may be lowered */
    JrTable live;      /* disjoint pieces; each item is a JitEntry */
    JrTable headless;  /* whole ranges of entries whose first byte may be covered */
    JrHistory history; /* watch addresses here to have jr_registry_resolve remember them */
    JrMap attachments[JR_ATTACHMENT_KINDS];
    JrPool pool;
    size_t entry_count;             /* live now */
    uint64_t added[JR_SOURCES_MAX]; /* ever */
    char escaped[JR_ESCAPED_MAX];
} JrRegistry;

typedef struct {
    const char *name; /* any bytes; the registry cuts, escapes and copies them */
    size_t name_size;
    uint64_t start;
    uint64_t end;
    JrSource source;
    uint32_t owner;
    bool late; /* also names these addresses in stacks taken while they had none of their own */
} JrRegistration;

/* The registry must then stay at its address, and `allocator` must outlive it. */
void jr_registry_init(JrRegistry *registry, const JrAllocator *allocator, JrRegistryHost host);
void jr_registry_free(JrRegistry *registry);

/* If an uncovered entry has this name and range already, it stays, and only takes on a non-zero
 * owner. Afterwards jr_registry_find gives the entry either way. */
JrRegistryStatus jr_registry_add(JrRegistry *registry, const JrRegistration *registration);

/* Retires what jr_registry_find gives. */
JrRegistryStatus jr_registry_remove(JrRegistry *registry, uint64_t start);

/* Makes what jr_registry_find gives the newest entry, with its whole size, starting at `to`. */
JrRegistryStatus jr_registry_move(JrRegistry *registry, uint64_t from, uint64_t to);

/* The code in this range is gone, named or not. Entries keep their parts outside it. */
JrRegistryStatus jr_registry_retire(JrRegistry *registry, uint64_t start, uint64_t end);

/* Retires every entry of `owner` that has a piece in the range. */
void jr_registry_withdraw(JrRegistry *registry, uint32_t owner, uint64_t start, uint64_t end);

/* The newest live entry with this start, or NULL. */
JitEntry *jr_registry_find(const JrRegistry *registry, uint64_t start);

/* The live piece around `address`, or NULL. Valid until the next change. */
const JrSlot *jr_registry_piece(const JrRegistry *registry, uint64_t address);

/* The entry that named a watched address in `epoch`, or names any address today; or NULL. */
const JitEntry *jr_registry_resolve(const JrRegistry *registry, uint32_t epoch, uint64_t address,
                                    uint64_t *offset);

/* Hands the entry `data`, which is not NULL, in place of what it had of that kind; the old data
 * stays the caller's. It is released with the entry. Addresses in it should be offsets from the
 * entry's start, so that it survives moves. False when memory runs out. */
bool jr_registry_attach(JrRegistry *registry, JitEntry *entry, JrAttachmentKind kind, void *data);

/* NULL if there is none. */
void *jr_registry_attachment(const JrRegistry *registry, const JitEntry *entry,
                             JrAttachmentKind kind);

/* Why an operation was refused, as a clause for a message. */
const char *jr_registry_cause(JrRegistryStatus status);

/* For the registry's own use: releases all that is attached to the entry. */
void jr_registry_detach(JrRegistry *registry, const JitEntry *entry);

#endif
