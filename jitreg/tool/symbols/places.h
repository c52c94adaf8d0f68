/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which function lies at an address: an ELF symbol, a JIT entry, stripped code or nothing known. */
#ifndef JITREG_TOOL_SYMBOLS_PLACES_H
#define JITREG_TOOL_SYMBOLS_PLACES_H

#include "pub_tool_basics.h"

#include "jitreg/stack/shadow.h"
#include "jitreg/trace/encoder.h"

typedef enum {
    REGION_SYMBOL,
    REGION_STRIPPED, /* a function without a symbol that gives its size */
    REGION_OPAQUE,   /* other code of an ELF object */
    REGION_STUB,
    REGION_JIT,
    REGION_UNNAMED, /* generated code that has no name so far, or only its whole buffer's */
} RegionKind;

/* A jump that stays within [start, end) changes no function. */
typedef struct {
    RegionKind kind;
    Addr start, end;
    Addr entry;
    const HChar *name; /* valid until the next lookup */
} Region;

enum {
    PLACES_CACHE_SIZE = 1 << 13
};

typedef struct {
    Addr address;
    JrCodePlace place;
} CachedPlace;

extern CachedPlace places_cache[PLACES_CACHE_SIZE];

/* Subscribes to the events that change what lies where. `report` gets a JR_RECORD_CODE for each
 * name that is added, moved or retired. */
void places_start(void (*report)(const JrFields *fields));

/* `listener` is called after the code of an ELF object has been unmapped. There may be only one. */
void places_on_objects_unmapped(void (*listener)(void));

/* Use this while translating, and places_find for the function and its id. */
Region places_region(Addr address);

/* Whether what lies at `target` cannot change while a translation of `source` lives, so that it may
 * be looked up while translating. */
Bool places_is_fixed(Addr source, Addr target);

/* The rest is places_find, which makes an id for a function that is new, and its cache. That never
 * holds a function of --values, which so stays out of the quick helpers at no cost to others. */
JrCodePlace places_find_slowly(Addr address);

static inline CachedPlace *places_slot(Addr address)
{
    return &places_cache[(address ^ address >> 12) >> 2 & (PLACES_CACHE_SIZE - 1)];
}

static inline JrCodePlace places_find(Addr address)
{
    const CachedPlace *slot = places_slot(address);
    return __builtin_expect(slot->address == address, 1) ? slot->place
                                                         : places_find_slowly(address);
}

#endif
