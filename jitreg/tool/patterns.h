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
    PATTERN_START,
    PATTERN_STOP,
    PATTERN_KINDS
} PatternKind;

/* The bits of the kinds whose functions are markers: their entry turns collection on or off. */
enum {
    PATTERNS_OF_MARKERS = 1 << PATTERN_START | 1 << PATTERN_STOP
};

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

/* A marker was entered; or it has only now been given its name, after it ran. */
void patterns_note_entry(const HChar *function);
void patterns_note_late_name(const HChar *function);

/* In words, which markers did not do what was asked of them; "" if all did. The next call reuses
 * the text. */
const HChar *patterns_missed_markers(void);

void patterns_warn_of_unmatched(void);

#endif
