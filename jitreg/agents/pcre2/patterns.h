/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the agent knows of each compiled pattern, by the address of its pcre2_code.
 *
 * Any thread may call. Nothing comes from the program's heap, and no address is kept in a form that
 * a leak check would follow. */
#ifndef JITREG_AGENTS_PCRE2_PATTERNS_H
#define JITREG_AGENTS_PCRE2_PATTERNS_H

#include <stdbool.h>

#include "jitreg/agents/pcre2/pattern_name.h"

typedef struct {
    JrPatternName name;
    unsigned named_modes; /* a bit for each mode whose code Valgrind has accepted a name for */
} JrPattern;

/* Adds or replaces. False when memory runs out. */
bool jr_patterns_put(const void *code, const JrPattern *pattern);

/* These give false, and leave `pattern` alone, if the code is unknown. */
bool jr_patterns_get(const void *code, JrPattern *pattern);
bool jr_patterns_remove(const void *code, JrPattern *pattern);

#endif
