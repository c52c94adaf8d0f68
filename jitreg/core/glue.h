/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the files of jitreg/core share among themselves. */
#ifndef JITREG_CORE_GLUE_H
#define JITREG_CORE_GLUE_H

#include "jitreg/core/pub_core_jit.h"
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

/* On Valgrind's heap. It ends the run rather than fail. */
extern const JrAllocator jr_core_allocator;
SizeT jr_core_bytes_in_use(void);

/* The process's registry. Look things up in it anywhere, but change it only where translations
 * may be discarded, and add and move through the two functions below. */
JrRegistry *jr_core_registry(void);

JrRegistryStatus jr_core_add(const JrRegistration *registration);
JrRegistryStatus jr_core_move(Addr from, Addr to);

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
