/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing a trace's texts to stdout so that they stay text. They arrive free of control bytes. */
#ifndef JITREG_CLI_CONSOLE_PRINT_H
#define JITREG_CLI_CONSOLE_PRINT_H

#include "jitreg/cli/console/buffer.h"
#include "jitreg/cli/console/units.h"
#include "jitreg/trace/sink.h"
#include "jitreg/trace/trace.h"

/* With its quotes. */
void jr_print_json(const char *text);

/* One field. An apostrophe goes before what a spreadsheet would take for a formula. */
void jr_print_csv(const char *text);

/* For people: the name, in colour if it is generated code. */
void jr_buffer_function(JrBuffer *buffer, const JrFunctions *functions, uint32_t function);

/* The same on stdout, followed by the last part of its object's path unless the name is made from
 * that. */
void jr_print_function_and_object(const JrFunctions *functions, uint32_t function);

/* Two spaces a level. Past a screen's width it starts over, and shows the depth as a number. */
void jr_buffer_indent(JrBuffer *buffer, uint32_t depth);
void jr_print_indent(uint32_t depth);

const char *jr_clock_name(JrClock clock);
const char *jr_mode_name(JrMode mode);

/* What a JR_EVENT_WAIT or JR_EVENT_WAKE is for: "turn", "futex" or "syscall 451". */
JrFigure jr_wait_name(const JrTrace *trace, const JrEvent *event);

/* Of a JR_EVENT_CODE: "added", "retired" or "moved". */
const char *jr_code_change_name(const JrEvent *event);

/* "collection starts" and the like; NULL for an event that is not about the recording itself. */
const char *jr_recording_change_name(const JrEvent *event);

/* "thread 2 (worker)", or "thread 2 (worker), fibre 5"; to be freed. */
char *jr_track_name(const JrTrace *trace, const JrPlayedTrack *track);

#endif
