/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rules that put functions into categories, and the parser of their files. docs/categories.md has
 * the syntax. */
#ifndef JITREG_CLI_READING_RULES_H
#define JITREG_CLI_READING_RULES_H

#include "jitreg/base/strings.h"

enum {
    JR_RULES_FILE_MAX = 1 << 20, /* bytes */
    JR_RULES_MAX = 4096,
    JR_RULE_LINE_MAX = 1024, /* bytes */
    JR_CATEGORIES_MAX = 64,
    JR_CATEGORY_NAME_MAX = 24,
};

typedef enum {
    JR_REACH_SELF,  /* the function alone */
    JR_REACH_CALLS, /* also the helpers that it calls */
    JR_REACH_ELSE,  /* a helper: it has this category unless its caller's reaches it */
} JrReach;

typedef struct {
    uint32_t category; /* in `categories` */
    JrReach reach;
    const char *object; /* globs */
    const char *function;
} JrRule;

/* Zeros and an allocator make an empty list. */
typedef struct {
    const JrAllocator *allocator;
    JrStrings categories;
    JrStrings globs;
    JrRule *items;
    size_t count;
    size_t capacity;
} JrRules;

typedef struct {
    const char *cause; /* NULL if all is well */
    size_t line;       /* from 1; 0 if it is about the whole file */
} JrRulesError;

/* Appends the rules of a file, which is UTF-8, or UTF-16 with a byte order mark. After an error,
 * those before the bad line are kept. */
JrRulesError jr_rules_parse(JrRules *rules, const char *text, size_t size);

/* The first that fits, or NULL. `object` is a path, or "[jit]". It tries every rule. */
const JrRule *jr_rules_find(const JrRules *rules, const char *object, const char *function);

void jr_rules_free(JrRules *rules);

#endif
