/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A trace opened for reading: its header, and the facts that a first pass collects.
 * Memory grows with the facts in the file, whatever their ids. */
#ifndef JITREG_TRACE_TRACE_H
#define JITREG_TRACE_TRACE_H

#include "jitreg/trace/functions.h"
#include "jitreg/trace/scanner.h"

/* A FUNCTION fact. Its object and file are PATH ids, and its name is an id of a text. */
typedef struct {
    uint64_t id;
    JrFunction function;
} JrDefinition;

typedef struct {
    JrByteSource source;
    JrFileHeader header;
    JrFunctions *functions;
    JrScanner *scanner;

    bool has_end;
    uint64_t end_reason; /* JrEnd */
    uint64_t end_detail;
    JrDamage damage; /* all of it only once the trace has been played */

    JrMap info;         /* the key's text id, to the value's plus one */
    JrMap paths;        /* to a text id */
    JrMap thread_names; /* to a text id */
    JrMap thread_ids;   /* to the kernel's */
    JrMap contexts;     /* to parent << 32 | function id, plus one */
    JrMap arrivals;     /* a function id to JR_ARRIVAL_* */
    JrMap counters;     /* to a text id */
    JrMap call_lines;   /* to where its data is among `line_bytes`; see jr_trace_call_lines */
    uint8_t *line_bytes;
    size_t line_byte_count;
    size_t line_byte_capacity;

    JrMap by_id; /* a function id to its definition's index plus one; in the end, to its function */
    JrDefinition *definitions;
    size_t definition_count;
    size_t definition_capacity;
    uint32_t *small_ids; /* `by_id` for ids below `small_id_count`; 0 where undefined or nested */
    size_t small_id_count;
} JrTrace;

/* Reads the header and the facts, and adds the functions to `functions`, which must outlive the
 * trace and lends it its allocator. Whatever the status, the trace must be closed. */
JrReadStatus jr_trace_open(JrTrace *trace, JrByteSource source, JrFunctions *functions);
void jr_trace_close(JrTrace *trace);

/* The function for an id in the file: a marked placeholder if no fact defines it, and 0 only when
 * memory runs out. */
uint32_t jr_trace_function(JrTrace *trace, uint64_t id);

/* The data of a CALL_LINES fact; empty if there is none. */
JrCursor jr_trace_call_lines(const JrTrace *trace, uint64_t id);

/* These two give "" when the trace does not say. */
const char *jr_trace_info(const JrTrace *trace, const char *key);
const char *jr_trace_thread_name(const JrTrace *trace, uint64_t thread);

/* Whether the recording stopped before the program did, at a limit or a failure. */
static inline bool jr_trace_has_stopped(const JrTrace *trace)
{
    return trace->has_end && trace->end_reason > JR_END_SNAPSHOT;
}

/* As docs/format.md defines it. Known once the trace has been played. */
static inline bool jr_trace_is_complete(const JrTrace *trace)
{
    return trace->has_end && !jr_trace_has_stopped(trace) && !trace->damage.found &&
           !*jr_trace_info(trace, "missing");
}

/* Whether the mode records single calls, as opposed to sums. */
static inline bool jr_trace_has_timeline(const JrTrace *trace)
{
    return trace->header.mode == JR_MODE_TRACE || trace->header.mode == JR_MODE_RING;
}

#endif
