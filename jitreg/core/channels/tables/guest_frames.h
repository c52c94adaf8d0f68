/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Unwind data that lies in the guest's memory, as __register_frame takes it.
 *
 * Any address may be passed. The data is copied, up to 256 MiB, and read in time by its size. */
#ifndef JITREG_CORE_CHANNELS_TABLES_GUEST_FRAMES_H
#define JITREG_CORE_CHANNELS_TABLES_GUEST_FRAMES_H

#include <stdbool.h>

#include "pub_core_basics.h"

/* CIEs and FDEs, up to a length of 0. */
typedef struct {
    Addr start;
    Addr text;        /* what pointers that are relative to the text count from */
    bool may_be_lone; /* if it begins with an FDE, that is all of it */
} JrFrameList;

/* For VALGRIND_JIT_REGISTER_UNWIND. Gives NULL, or a string constant that says why not. */
const HChar *jr_guest_frames_describe(Addr start, SizeT size);

/* For what the guest tells its own unwinder. Bad data is dropped: by the first with a warning that
 * names `source`, which is a string constant. */
void jr_guest_frames_announce(const HChar *source, JrFrameList list);
void jr_guest_frames_withdraw(const HChar *source, JrFrameList list);

/* Whether the list at `start` is an ELF object's .eh_frame, which Valgrind reads by itself. */
bool jr_guest_frames_are_an_objects(Addr start);

/* Warns, once, that this platform has no use for what `origin` was given. */
void jr_guest_frames_refuse(const HChar *origin);

#endif
