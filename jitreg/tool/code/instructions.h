/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Every instruction that has been translated, by id. Other bytes at an address make another one,
 * and so do other writers.
 *
 * One of generated code is *open* for as long as that code is in place. Its body and position may
 * change until then, as names and lines arrive. */
#ifndef JITREG_TOOL_CODE_INSTRUCTIONS_H
#define JITREG_TOOL_CODE_INSTRUCTIONS_H

#include "pub_tool_basics.h"

#include "jitreg/tool/code/positions.h"

typedef enum {
    INSTRUCTION_FIXED, /* in an ELF object, or a habit (habits.h) */
    INSTRUCTION_OPEN,
    INSTRUCTION_GONE, /* unmapped before it had a name, which may still come */
    INSTRUCTION_CLOSED,
} InstructionState;

/* One of size 0 is a *landing*: it stands for whatever generated code is at a call's target. */
typedef struct {
    Addr address;
    Position position;
    UInt body;
    union {
        UInt bytes;      /* for instructions_bytes */
        UInt first_edge; /* of a landing; the user's */
    };
    UInt writers; /* of generated code, as from tracking_writers; or 0 */
    UInt next;
    UChar size;
    UChar flags; /* JR_INSTRUCTION_*; in a landing, not 0 if a function seems to start there */
    UChar state;
} Instruction;

/* Ids run from 1 to instructions_last(). The array moves when one is added. */
extern Instruction *instructions;
UInt instructions_last(void);

/* The instruction with the `size` bytes that are at `address` now. `body` is 0 for generated code.
 * A new one has the id instructions_last(), and no position or flags. */
UInt instructions_find(Addr address, UInt size, UInt body);

const UChar *instructions_bytes(const Instruction *instruction);

/* Whether readable memory now holds other bytes in its place. */
Bool instructions_is_overwritten(const Instruction *instruction);

typedef struct {
    UInt *ids; /* by address, and then with the landing first and the others by age */
    SizeT count;
} InstructionList;

/* The open or the gone ones that start in the range. The list lasts until the next call. */
InstructionList instructions_list(InstructionState state, Addr start, Addr end);

/* Call it after taking open ones of the list to gone, or either kind to closed. */
void instructions_tidy(InstructionList list);

/* Takes a closed one to open. */
void instructions_reopen(UInt id);

/* Puts ids into the order of a list. */
void instructions_sort(UInt *ids, SizeT count);

#endif
