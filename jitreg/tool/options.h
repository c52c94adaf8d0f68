/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The tool's command line. */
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
    UInt pattern_kinds; /* bit 1 << kind for each kind given */
    Bool tracks_calls;  /* false if the mode needs no shadow stack */
    ULong ring_size;
    UInt max_snapshots;
    UInt max_contexts;
    ULong sample_interval;
    Bool sample_memory;
    const HChar *bb_out_file;
    const HChar *pc_out_file;
    UInt interval_size;
    const HChar *handover;
    const HChar *directory; /* for relative paths, if this is not the first program */
} Options;

/* The options by which a program hands its file and directory to the one that it executes. */
#define OPTION_HANDOVER "--jitreg-continue"
#define OPTION_DIRECTORY OPTION_HANDOVER "-in"

extern Options options;

Bool options_parse(const HChar *argument);
void options_print_usage(void);
void options_print_debug_usage(void);

/* Checks the options against one another, and ends the run if they do not fit. */
void options_finish(void);

/* Reads a duration for the chosen clock, or ends the run. */
ULong options_duration(const HChar *option, const HChar *text);

#endif
