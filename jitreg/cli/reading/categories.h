/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which part of a runtime a frame works for: by the user's rules, then by built_in.rules, then by
 * the tier in its name. */
#ifndef JITREG_CLI_READING_CATEGORIES_H
#define JITREG_CLI_READING_CATEGORIES_H

#include "jitreg/cli/options/options.h"
#include "jitreg/trace/functions.h"

/* These always exist. Rules may name others, up to JR_CATEGORY_LAST. */
enum {
    JR_CATEGORY_INTERPRETER = 1,
    JR_CATEGORY_BASELINE,
    JR_CATEGORY_OPTIMISED,
    JR_CATEGORY_STUBS,
    JR_CATEGORY_COMPILER,
    JR_CATEGORY_GC,
    JR_CATEGORY_RUNTIME,
    JR_CATEGORY_NATIVE,
    JR_CATEGORY_UNCOVERED,
    JR_CATEGORY_LAST = 64,
};

/* Zeros stand for the caller of an outermost frame. */
typedef struct {
    uint8_t category;
    bool reaches; /* the helpers that it calls have its category too */
} JrPlacing;

typedef struct JrCategories JrCategories;

/* Ends the program if one of the files cannot be read, or has a mistake. */
JrCategories *jr_categories_new(const JrWords *files, const JrFunctions *functions);
void jr_categories_free(JrCategories *categories);

/* Takes constant time, once it has seen the function. */
JrPlacing jr_categories_place(JrCategories *categories, uint32_t function, JrPlacing caller);

const char *jr_categories_name(const JrCategories *categories, unsigned category);

/* 0 if there is none of that name. */
unsigned jr_categories_find(const JrCategories *categories, const char *name);

/* Counts self time that no rule covers, for the advice below. */
void jr_categories_add_uncovered(JrCategories *categories, uint32_t function, uint64_t self);

/* If one object has a hundredth of `whole` or more of that, names it, and says what would help. */
void jr_categories_advise(const JrCategories *categories, uint64_t whole);

#endif
