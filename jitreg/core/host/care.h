/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The care that is taken of generated code, so that it computes what it does natively.
 *
 * It is set while options are read, and all is taken by default. It touches only generated code, so
 * --jit=auto has nothing to wait for. */
#ifndef JITREG_CORE_HOST_CARE_H
#define JITREG_CORE_HOST_CARE_H

#include <stdbool.h>

#include "pub_core_basics.h"

enum {
    JR_CARE_CHECK_CODE = 1, /* notice changes to code, even through another mapping */
    JR_CARE_REGISTERS = 2,  /* keep all registers up to date where the code may fault */
    JR_CARE_ALL = JR_CARE_CHECK_CODE | JR_CARE_REGISTERS
};

void jr_care_take_all(void);
void jr_care_leave_out(UInt parts);

/* Whether code at `a` is due that care, whatever the options say: it is generated, or the guest can
 * have written over what it mapped from a file. Any address is accepted. */
bool jr_care_is_due(Addr a);

/* Call these after each mmap and mprotect that succeeds. They tell whether it has made such code
 * executable. The second may discard translations. */
bool jr_care_note_mapping(Addr start, SizeT size, UWord protection);
bool jr_care_note_protection(Addr start, SizeT size, UWord protection);

#endif
