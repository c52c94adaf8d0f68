/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Unwind data that lies in the guest's memory. Bad data is dropped with a warning. */
#ifndef JITREG_CORE_FRAMES_H
#define JITREG_CORE_FRAMES_H

#include <stdbool.h>

#include "pub_core_basics.h"

/* CIEs and FDEs, up to a length of 0. */
typedef struct {
    Addr start;
    Addr text;        /* what pointers that are relative to the text count from */
    bool may_be_lone; /* if it begins with an FDE, that is all of it */
} JrFrameList;

/* Whether the list at `start` is an ELF object's .eh_frame, which Valgrind reads by itself. */
bool jr_frames_are_an_objects(Addr start);

/* `source` is a string constant, for the warnings. */
void jr_frames_announce(const HChar *source, JrFrameList list);
void jr_frames_withdraw(const HChar *source, JrFrameList list);

#endif
