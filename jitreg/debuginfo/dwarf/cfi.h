/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Running DWARF call frame instructions. frames.h finds them. */
#ifndef JITREG_DEBUGINFO_DWARF_CFI_H
#define JITREG_DEBUGINFO_DWARF_CFI_H

#include "jitreg/debuginfo/dwarf/encoding.h"
#include "jitreg/debuginfo/dwarf/rule.h"

enum {
    JR_CFI_STATES_MAX = 64 /* depth of DW_CFA_remember_state */
};

/* One FDE with what it takes from its CIE. */
typedef struct {
    JrMachine machine;
    JrPointerBases bases;
    uint8_t encoding;
    uint64_t code_factor;
    int64_t data_factor;
    uint64_t return_column;
    JrCursor initial, instructions;
    uint64_t start, end;
} JrCfiProgram;

typedef struct {
    /* Rows are not empty and together cover the FDE. `rule` is NULL where there is none, or none
     * that we can follow. Gives NULL to go on, or a cause to stop with. */
    const char *(*row)(void *context, uint64_t start, uint64_t end, const JrUnwindRule *rule);
    void *context;
    bool met_unsupported; /* set if some row has a rule that we cannot follow */
} JrRuleSink;

/* Gives NULL, or why it stopped. */
const char *jr_cfi_run(const JrCfiProgram *program, JrRuleSink *sink);

#endif
