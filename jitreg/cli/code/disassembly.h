/* SPDX-License-Identifier: GPL-2.0-or-later */
/* All of one body as rows: the instructions that ran, and whatever lies between them. */
#ifndef JITREG_CLI_CODE_DISASSEMBLY_H
#define JITREG_CLI_CODE_DISASSEMBLY_H

#include "jitreg/cli/code/disassembler.h"
#include "jitreg/cli/console/buffer.h"
#include "jitreg/cli/reading/code.h"

typedef enum {
    JR_ROW_INSTRUCTION,
    JR_ROW_DATA,    /* bytes that did not run and do not decode in step */
    JR_ROW_UNKNOWN, /* bytes that did not run and are not at hand */
} JrRowKind;

typedef struct {
    JrRowKind kind;
    JrFlow flow;
    uint64_t address;
    uint64_t size;
    const uint8_t *bytes;     /* NULL if unknown */
    const JrInstruction *ran; /* or NULL */
    bool is_patch;            /* it ran where an earlier row did */
    bool has_target;          /* as in JrDecoded */
    uint64_t target;
    size_t text; /* see jr_row_text */
} JrCodeRow;

typedef struct {
    JrCodeRow *rows; /* by address */
    size_t count;
    size_t capacity;
    JrBuffer texts;
} JrDisassembly;

/* `bytes` is what jr_code_bytes gives, and the rows point into it. Of a body above 4 MiB only what
 * ran is decoded. */
JrDisassembly jr_disassemble(JrDisassembler *disassembler, const JrBody *body,
                             const uint8_t *bytes);
void jr_disassembly_free(JrDisassembly *disassembly);

/* The first row that starts at `address`, or `count` if none does. */
size_t jr_row_at(const JrDisassembly *disassembly, uint64_t address);

/* An instruction as Capstone writes it, such as "imul edx, ecx, 3". */
static inline const char *jr_row_text(const JrDisassembly *disassembly, const JrCodeRow *row)
{
    return disassembly->texts.bytes + row->text;
}

static inline uint64_t jr_row_count(const JrCodeRow *row)
{
    return row->ran ? row->ran->count : 0;
}

#endif
