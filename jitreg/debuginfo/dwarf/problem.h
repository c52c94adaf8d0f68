/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Why lines, inlined calls or unwind data could not be used. */
#ifndef JITREG_DEBUGINFO_DWARF_PROBLEM_H
#define JITREG_DEBUGINFO_DWARF_PROBLEM_H

#include <stdint.h>

typedef struct {
    const char *cause; /* a string constant that reads as a clause; NULL if all went well */
    uint64_t offset;   /* of the record at fault, in its section */
} JrProblem;

#define JR_NO_PROBLEM ((JrProblem){0})
#define JR_CAUSE_NO_MEMORY "out of memory"
#define JR_CAUSE_LOST_ADDRESS "an address lies outside .debug_addr"

#endif
