/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How to get from one frame to its caller's, in terms of the few registers that Valgrind's
 * unwinder carries along. */
#ifndef JITREG_DEBUGINFO_DWARF_RULE_H
#define JITREG_DEBUGINFO_DWARF_RULE_H

#include <stdbool.h>
#include <stdint.h>

/* The numbers are ELF's. */
typedef enum {
    JR_MACHINE_OTHER = 0, /* its unwind data is refused */
    JR_MACHINE_AMD64 = 62,
    JR_MACHINE_ARM64 = 183
} JrMachine;

typedef enum {
    JR_BASE_UNDEFINED, /* there is no such value */
    JR_BASE_UNKNOWN,   /* there is one, but it depends on more than we have */
    JR_BASE_SP,
    JR_BASE_FP,
    JR_BASE_LR,
    JR_BASE_CFA
} JrBase;

/* base + offset; or, with `loads`, the word at that address plus `addend`. Without padding, so
 * rules compare as bytes. */
typedef struct {
    uint16_t base; /* a JrBase */
    uint16_t loads;
    int32_t offset;
    int32_t addend;
} JrFormula;

typedef struct {
    JrFormula cfa;
    JrFormula pc, sp, fp; /* the caller's. `pc` is undefined in the outermost frame */
} JrUnwindRule;

typedef struct {
    uint64_t pc, sp, fp;
    uint64_t lr; /* arm64 only */
} JrUnwindRegisters;

/* The readable part of the stack: `bytes` is what lies at `start`. */
typedef struct {
    const uint8_t *bytes;
    uint64_t start, end;
} JrStackMemory;

/* Turns `registers` into the caller's, whose `pc` is the return address, or 0 if there is no
 * caller. False, with no change, if the rule leads outside `stack` or not towards its base. */
bool jr_rule_step(const JrUnwindRule *rule, const JrStackMemory *stack,
                  JrUnwindRegisters *registers);

#endif
