/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions by which a runtime gives unwind data to libgcc or LLVM's libunwind. */
#ifndef JITREG_CORE_FRAME_HOOKS_H
#define JITREG_CORE_FRAME_HOOKS_H

#include "pub_core_basics.h"

enum {
    JR_FRAME_HOOKS_MAX = 32
};

/* A number from 1 to JR_FRAME_HOOKS_MAX for such a function, or else 0. */
UInt jr_frame_hook_by_name(const HChar *name);

/* The running thread is at that function's entry. Adds or withdraws what its arguments give. */
void jr_frame_hook_called(UInt hook);

#endif
