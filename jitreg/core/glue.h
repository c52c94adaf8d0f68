/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the files of jitreg/core share among themselves. */
#ifndef JITREG_CORE_GLUE_H
#define JITREG_CORE_GLUE_H

#include "jitreg/core/pub_core_jit.h"
#include "jitreg/registry/published.h"
#include "jitreg/registry/registry.h"

/* ---- options.c ---- */

bool jr_core_source_enabled(JrSource source);

/* False under --jit-sources=none, where Valgrind must behave as if it were not patched. */
bool jr_core_enabled(void);

/* What is left of --jit=yes after the options that follow it. */
enum {
    JR_CARE_CHECK_CODE = 1, /* notice changes to code, even through another mapping */
    JR_CARE_REGISTERS = 2   /* keep all registers up to date where the code may fault */
};
UInt jr_core_care(void);

/* ---- generated.c ---- */

/* Whether code at `a` is in memory that the guest can have written, and in no ELF object's text. */
bool jr_core_is_generated(Addr a);

/* Whether `a` was mapped with MAP_SHARED, as told by the second function. */
bool jr_core_is_shared(Addr a);
void jr_core_note_mapping(Addr start, SizeT size, bool shared);

/* ---- state.c ---- */

SizeT jr_core_bytes_in_use(void);

/* The process's registry. Look things up in it anywhere, but change it only where translations
 * may be discarded, and add and move through the two functions below. */
JrRegistry *jr_core_registry(void);

JrRegistryStatus jr_core_add(const JrRegistration *registration);
JrRegistryStatus jr_core_move(Addr from, Addr to);

/* Between these, one entry may be added and given its lines before the tool hears of it. */
void jr_core_hold_addition(void);
void jr_core_announce_addition(void);

/* ---- intake.c ---- */

/* What became of one source's contents, for the closing note. Texts are string constants. */
typedef struct {
    ULong bytes;
    ULong names;
    ULong rejected;
    ULong first_position; /* of the first rejection; 0 if it has none */
    const HChar *first_cause;
    const HChar *refusal; /* why the source is not being read; or NULL */
} JrTally;

/* Registers the symbol with the source, owner and lateness in `how`. */
void jr_tally_symbol(JrTally *tally, const JrSymbol *symbol, JrRegistration how);
void jr_tally_reject(JrTally *tally, uint64_t position, const HChar *cause);

/* ---- files.c ---- */

/* A bad pattern ends the run with a message. */
void jr_core_add_given_file(const HChar *pattern);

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

/* ---- unnamed.c ---- */

/* Of generated code that has run. */
typedef struct {
    ULong all;
    ULong unnamed;
} JrBlockCounts;

JrBlockCounts jr_core_block_counts(void);

/* For a forked child, whose closing note is about its own run. */
void jr_core_forget_unnamed(void);

/* What ran unnamed in the range has now been `named`, or else never will be. */
void jr_core_settle_unnamed(Addr start, Addr end, bool named);

void jr_core_print_late_names(void);

/* ---- closing.c ---- */

void jr_core_print_source_stats(void);

/* ---- translations.c ---- */

/* Discards the translations of [start, end); cheap when there are none. */
void jr_core_discard(Addr start, Addr end);

/* ---- stacks.c ---- */

JrEpochs jr_core_epochs(void);

/* Stacks captured in an ELF object must not take the names of code later generated in its place.
 * The first is told of every unmapping of code, the second of every range about to be named. */
void jr_core_note_unloads(Addr start, Addr end);
void jr_core_settle_unloads(Addr start, Addr end);

/* ---- calls_events.c ---- */

/* Forgets the calls tracked on stacks in the range, and what kind of code was there. */
void jr_core_calls_unmap(Addr start, Addr end, bool had_code);

/* ---- symbols.c ---- */

/* The name of the file mapped at `a`, or NULL. */
const HChar *jr_core_mapped_file(Addr a);

/* ---- demangle.c ---- */

/* A C++ or Rust name made readable, valid until the next call; or else `name` itself. */
const HChar *jr_core_demangle(const HChar *name);

/* ---- guest.c ---- */

/* False if any of the guest's `size` bytes at `from` cannot be read. */
bool jr_core_read_guest(void *to, Addr from, SizeT size);

/* Like VG_(jit_read_string), but gives `*size` bytes that are not yet cut or escaped. */
const HChar *jr_core_read_name(Addr a, SizeT *size, const HChar **cause);

#endif
