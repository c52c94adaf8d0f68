/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Getting the contents of an ELF section with its relocations applied. */
#ifndef JITREG_DEBUGINFO_DWARF_RELOCATE_H
#define JITREG_DEBUGINFO_DWARF_RELOCATE_H

#include "jitreg/base/alloc.h"
#include "jitreg/debuginfo/dwarf/problem.h"
#include "jitreg/registry/elf.h"

typedef struct {
    JrCursor data;
    uint64_t address; /* where its relative pointers take it to be */
    uint8_t *copy;    /* NULL if `data` lies in the object; else the caller's to free */
} JrRelocated;

/* The cause when all other relocations were applied. */
extern const char jr_relocate_unknown_type[];

/* A section that is missing is empty. One that was given no address is relocated as if it lay at
 * `near`, which should be close to the code. */
JrProblem jr_relocate(const JrElf *elf, const char *name, uint64_t near,
                      const JrAllocator *allocator, JrRelocated *section);

#endif
