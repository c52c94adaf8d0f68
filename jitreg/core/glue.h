/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the channels and the unwinder have yet to declare in headers of their own. */
#ifndef JITREG_CORE_GLUE_H
#define JITREG_CORE_GLUE_H

#include "jitreg/core/host/guest.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/host/mappings.h"
#include "jitreg/core/host/translations.h"
#include "jitreg/core/names/names.h"
#include "jitreg/core/pub_core_jit.h"

#define jr_core_source_enabled jr_channels_is_on
#define jr_core_enabled jr_channels_are_on
#define jr_core_registry jr_names_registry
#define jr_core_add(registration) jr_names_add(registration).status
#define jr_core_move jr_names_move
#define jr_core_hold_addition jr_names_begin_addition
#define jr_core_announce_addition jr_names_end_addition
#define jr_tally_symbol jr_names_add_symbol
#define JitSourceRequests JR_SOURCE_REQUESTS
#define JitSourceJitdump JR_SOURCE_JITDUMP

/* ---- glue.c ---- */

extern JrChannel jr_requests_channel, jr_perf_map_channel, jr_jitdump_channel, jr_gdb_channel;

void jr_glue_start_unwinding(void);

/* ---- files.c ---- */

/* A bad pattern ends the run with a message. */
void jr_core_add_given_file(const HChar *pattern);

void jr_core_start_files(void);
void jr_core_poll_files(void);

/* Reads all files to their ends, last lines included. */
void jr_core_finish_files(void);

/* The guest has just opened a file for writing, or mapped one executable. */
void jr_core_file_opened(Int fd, bool appends);
void jr_core_file_announced(Int fd);

/* ---- gdb_hook.c ---- */

/* Forgets the hooks and lists that were in the range. */
void jr_core_gdb_unmapped(Addr start, Addr end);

/* ---- gdb_list.c: a list goes by the address of its __jit_debug_descriptor ---- */

void jr_core_gdb_add_list(Addr descriptor);

/* Drops the lists in the range, and withdraws their objects. */
void jr_core_gdb_drop_lists(Addr start, Addr end);

/* Reads the list whose hook was called, and any other whose descriptor has changed. */
void jr_core_gdb_read_lists(Addr called);

const JrTally *jr_core_gdb_tally(void);

/* ---- calls_events.c ---- */

/* Forgets the calls tracked on stacks in the range, and what kind of code was there. */
void jr_core_calls_unmap(Addr start, Addr end, bool had_code);

#endif
