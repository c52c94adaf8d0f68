/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tool's command line. */
#ifndef JITREG_TOOL_OPTIONS_H
#define JITREG_TOOL_OPTIONS_H

#include "pub_tool_basics.h"

#include "jitreg/trace/format.h"

typedef enum {
    PATTERN_TOGGLE,
    PATTERN_FN_SKIP,
    PATTERN_OBJ_SKIP,
    PATTERN_BACKTRACE,
    PATTERN_KINDS
} PatternKind;

typedef struct {
    const HChar *out_file;
    JrMode mode;
    JrClock clock;
    Bool collect_at_start;
    UInt max_depth;
    ULong min_duration; /* in the clock's unit */
    ULong max_size;
    UInt pattern_kinds; /* bit 1 << kind for each kind given */
    const HChar *handover;
} Options;

/* The option by which a program hands its file to the one that it executes. */
#define OPTION_HANDOVER "--jitreg-continue"

extern Options options;

Bool options_parse(const HChar *argument);
void options_print_usage(void);
void options_print_debug_usage(void);

/* Checks the options against one another, and ends the run if they do not fit. */
void options_finish(void);

/* Bit 1 << kind for each kind of pattern that the function matches. `object` may be NULL. */
UInt options_match(const HChar *function, const HChar *object);

void options_warn_of_unmatched(void);

#endif
