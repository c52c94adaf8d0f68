/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A set of byte strings that only grows. Equal strings get one id; ids count up from 1. */
#ifndef JITREG_BASE_STRINGS_H
#define JITREG_BASE_STRINGS_H

#include "jitreg/base/map.h"

typedef struct {
    char *text;
    size_t size;
} JrString;

/* All zeros is an empty set. */
typedef struct {
    JrString *items;
    size_t count;
    size_t capacity;
    JrMap by_hash;
} JrStrings;

/* The id of the string, which is copied if it is new. 0 when memory runs out. */
uint32_t jr_strings_add(JrStrings *strings, const JrAllocator *allocator, const char *text,
                        size_t size);

/* 0 when it is not in the set. */
uint32_t jr_strings_find(const JrStrings *strings, const char *text, size_t size);

/* NUL-terminated, and valid until the set is freed. */
static inline const char *jr_strings_text(const JrStrings *strings, uint32_t id)
{
    return strings->items[id - 1].text;
}

void jr_strings_free(JrStrings *strings, const JrAllocator *allocator);

#endif
