/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is known about one piece of generated code. */
#ifndef JITREG_REGISTRY_ENTRY_H
#define JITREG_REGISTRY_ENTRY_H

#include <stdint.h>

#include "jitreg/registry/pool.h"

/* The host's number for the way by which a name came, below JR_SOURCES_MAX. */
typedef uint8_t JrSource;

enum {
    JR_SOURCES_MAX = 32
};

/* Only the registry writes to it. */
typedef struct {
    uint64_t start; /* as registered or last moved, whatever has been covered since */
    uint64_t end;
    uint32_t owner;          /* a tag for withdrawing a group of entries; 0 for none */
    unsigned pieces : 28;    /* live runs of addresses; 0 once retired */
    unsigned headless : 1;   /* listed by start, as its first byte may have been covered */
    unsigned remembered : 1; /* a captured stack refers to it, so it outlives its retirement */
    unsigned attached : 1;
    unsigned late : 1; /* as registered */
    JrSource source;
    char name[]; /* cut and escaped */
} JitEntry;

/* Copies `name`, whose NUL is at `length`, and zeroes the other members. NULL when memory runs out.
 */
JitEntry *jr_entry_new(JrPool *pool, uint64_t start, uint64_t end, const char *name, size_t length);
void jr_entry_free(JrPool *pool, JitEntry *entry);

#endif
