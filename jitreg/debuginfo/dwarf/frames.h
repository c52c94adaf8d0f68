/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading .eh_frame and .debug_frame, in time linear in their size. */
#ifndef JITREG_DEBUGINFO_DWARF_FRAMES_H
#define JITREG_DEBUGINFO_DWARF_FRAMES_H

#include "jitreg/debuginfo/dwarf/cfi.h"
#include "jitreg/debuginfo/dwarf/problem.h"

enum {
    JR_CIE_MAX = 1024 /* bytes; a CIE is run again for each of its FDEs */
};

typedef struct {
    JrMachine machine;
    bool is_debug_frame;
    JrPointerBases bases; /* its `bytes` are the section */
    size_t size;
    /* For data that begins with an FDE: that one's CIE, which lies `outer_distance` before it. */
    JrCursor outer_cie;
    uint64_t outer_distance;
} JrFrames;

/* Reports the rows of every FDE, up to the section's end or a record of length 0. */
JrProblem jr_frames_read(const JrFrames *frames, JrRuleSink *sink);

/* The cause with which all data for JR_MACHINE_OTHER is refused. */
extern const char jr_frames_other_machine[];

#endif
