/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options that choose functions by a glob. */
#ifndef JITREG_TOOL_PATTERNS_H
#define JITREG_TOOL_PATTERNS_H

#include "pub_tool_basics.h"

typedef enum {
    PATTERN_TOGGLE,
    PATTERN_FN_SKIP,
    PATTERN_OBJ_SKIP,
    PATTERN_BACKTRACE,
    PATTERN_SLOW,
    PATTERN_KINDS
} PatternKind;

/* Bit 1 << kind for each kind that was given. */
extern UInt patterns_given;

/* True if the argument is one of them. */
Bool patterns_parse(const HChar *argument);

/* Call it once the clock is chosen. */
void patterns_finish(ULong (*read_duration)(const HChar *option, const HChar *text));

/* Bit 1 << kind for each kind of pattern that the function matches. `object` may be NULL. */
UInt patterns_match(const HChar *function, const HChar *object);

/* The least duration that --snapshot-slower-than gives for the function. */
ULong patterns_slow_limit(const HChar *function);

void patterns_warn_of_unmatched(void);

#endif
