/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The care that --jit=yes takes of generated code, so that it computes what it does natively.
 *
 * It is set while options are read, and slows only generated code. */
#ifndef JITREG_CORE_HOST_CARE_H
#define JITREG_CORE_HOST_CARE_H

#include "pub_core_basics.h"

enum {
    JR_CARE_CHECK_CODE = 1, /* notice changes to code, even through another mapping */
    JR_CARE_REGISTERS = 2,  /* keep all registers up to date where the code may fault */
    JR_CARE_ALL = JR_CARE_CHECK_CODE | JR_CARE_REGISTERS
};

/* Turns off these parts of what VG_(jit_default_to_careful) turns on. */
void jr_care_leave_out(UInt parts);

#endif
