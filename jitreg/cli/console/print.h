/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing a trace's texts to stdout so that they stay text. They arrive free of control bytes. */
#ifndef JITREG_CLI_CONSOLE_PRINT_H
#define JITREG_CLI_CONSOLE_PRINT_H

#include "jitreg/cli/console/buffer.h"
#include "jitreg/cli/console/units.h"
#include "jitreg/trace/playing/sink.h"
#include "jitreg/trace/trace.h"

/* With its quotes. */
void jr_print_json(const char *text);

/* One field. An apostrophe goes before what a spreadsheet would take for a formula. */
void jr_print_csv(const char *text);

/* For people: the name, in colour if it is generated code. `room` comes from jr_terminal_room. A
 * name that needs more is shortened as labels.h says, so all calls must be about one table of
 * functions. Gives the columns used, if room is limited. */
size_t jr_buffer_function(JrBuffer *buffer, const JrFunctions *functions, uint32_t function,
                          size_t room);

/* The same on stdout, followed by the last part of its object's path, if there is room and the name
 * is not made from that. */
void jr_print_function_in(const JrFunctions *functions, uint32_t function, size_t room);

/* The same, always whole. */
void jr_print_function_and_object(const JrFunctions *functions, uint32_t function);

/* What follows a name there, such as "  [libc.so.6]"; to be freed. `is_short` leaves out the
 * directories of a namesake's file. */
char *jr_function_note(const JrFunctions *functions, uint32_t function, bool is_short);

/* For a name that will be cut at the end of its line: shortened to half of the
 * terminal's width. Valid until the exit. */
const char *jr_brief_function(const JrFunctions *functions, uint32_t function);

/* Two spaces a level. Before it leaves too little of the room for a name, it starts over, and shows
 * the depth as a number. Gives the columns used. */
size_t jr_buffer_indent(JrBuffer *buffer, uint32_t depth, size_t room);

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
