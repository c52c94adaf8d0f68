/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options that all modes share. Each mode reads its own. */
#ifndef JITREG_TOOL_OPTIONS_H
#define JITREG_TOOL_OPTIONS_H

#include "pub_tool_basics.h"

#include "jitreg/tool/patterns.h"
#include "jitreg/trace/format.h"

typedef struct {
    const HChar *out_file;
    JrMode mode;
    JrClock clock;
    Bool collect_at_start;
    UInt max_depth;
    ULong min_duration; /* in the clock's unit */
    ULong max_size;
    Bool is_filtered;        /* by a depth, a duration, or a pattern that is no marker's */
    Bool tracks_calls;       /* false if the mode needs no shadow stack */
    const HChar *repeatable; /* the value of that INFO key, or NULL */
    const HChar *handover;
    const HChar *directory; /* for relative paths, if this is not the first program */
} Options;

/* The options by which a program hands its file and directory to the one that it executes. */
#define OPTION_HANDOVER "--jitreg-continue"
#define OPTION_DIRECTORY OPTION_HANDOVER "-in"

extern Options options;

Bool options_parse(const HChar *argument);

/* `choice_of_mode` is the lines for --mode. */
void options_print_usage(const HChar *choice_of_mode);
void options_print_debug_usage(void);

/* Reads the values that depend on the clock, once that is settled, or ends the run. */
void options_finish(void);

/* Reads a duration for the chosen clock, or ends the run. */
ULong options_duration(const HChar *option, const HChar *text);

/* Ends the run, saying why the option cannot have this value. */
void options_refuse(const HChar *option, const HChar *text, const HChar *cause);

#endif
