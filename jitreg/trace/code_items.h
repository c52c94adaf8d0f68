/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the tool and the reader must agree on in a file of code mode: the items in the data of
 * INSTRUCTIONS and COUNTS records, and an object's fingerprint. docs/format.md explains them. */
#ifndef JITREG_TRACE_CODE_ITEMS_H
#define JITREG_TRACE_CODE_ITEMS_H

#include "jitreg/base/cursor.h"

enum {
    JR_INSTRUCTION_MAX = 20, /* bytes; to Valgrind a client request is one instruction */
    JR_ITEM_MAX = 80,        /* bytes of one item of either kind */
    JR_INLINED_MAX = 256,    /* inlined calls, one within another */
};

enum {
    JR_INSTRUCTION_BRANCH = 1, /* a conditional jump, so that `taken` is valid */
    JR_INSTRUCTION_CALL = 2,
    JR_INSTRUCTION_RETURN = 4,
    JR_INSTRUCTION_REPEATS = 8, /* has a rep prefix; it counts once, however long it repeats */
};

enum {
    JR_CALLS_JUMP = 1,
    JR_CALLS_ENTRY = 2,
};

/* An item is coded against the one before it. So each function here takes that one and leaves the
 * new one in its place. Before a record's first it is all zeros, but for the body's start as
 * `address`. */

typedef struct {
    uint64_t address; /* never below that of the one before */
    uint64_t file, line, inlined;
    const uint8_t *bytes;
    uint8_t size; /* from 1 to JR_INSTRUCTION_MAX */
    uint8_t flags;
} JrInstructionItem;

typedef struct {
    uint64_t place; /* its instruction's index plus one; above that of the one before */
    uint64_t count;
    uint64_t taken;
} JrCountItem;

/* They need JR_ITEM_MAX bytes of room, and give the address after the last one written. */
uint8_t *jr_put_instruction(uint8_t *to, JrInstructionItem *last, const JrInstructionItem *item);
uint8_t *jr_put_count(uint8_t *to, JrCountItem *last, const JrCountItem *item);

/* False if the item is malformed. */
bool jr_read_instruction(JrCursor *data, JrInstructionItem *item);
bool jr_read_count(JrCursor *data, JrCountItem *item);

typedef bool JrObjectReader(void *context, uint64_t offset, void *to, size_t size);

/* Tells builds of an ELF file apart, reading at most 4 MiB of it. False if a read fails. */
bool jr_object_fingerprint(JrObjectReader *read, void *context, uint64_t size,
                           uint64_t *fingerprint);

#endif
