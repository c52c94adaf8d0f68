/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decoding amd64 and arm64 instructions with Capstone, on any host. */
#ifndef JITREG_CLI_CODE_DISASSEMBLER_H
#define JITREG_CLI_CODE_DISASSEMBLER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    JR_FLOW_NEXT,
    JR_FLOW_BRANCH, /* a conditional jump */
    JR_FLOW_JUMP,
    JR_FLOW_CALL,
    JR_FLOW_RETURN,
    JR_FLOW_TRAP,
} JrFlow;

typedef struct {
    uint32_t size; /* 0 if the bytes are no instruction that Capstone knows */
    JrFlow flow;
    bool has_target; /* a direct jump or call, whose last operand is `target` */
    uint64_t target;
    char opcode[32]; /* with any prefix, as in "rep stosb" */
    char operands[160];
} JrDecoded;

typedef struct JrDisassembler JrDisassembler;

JrDisassembler *jr_disassembler_new(void);
void jr_disassembler_free(JrDisassembler *disassembler);

/* The instruction that starts at `bytes`, of which there are `size`. `machine` is as ELF's
 * e_machine; the program ends if there is no decoder for it. */
JrDecoded jr_decode(JrDisassembler *disassembler, uint16_t machine, const uint8_t *bytes,
                    size_t size, uint64_t address);

/* For what ran as one instruction of exactly `size` bytes, which the result always has. Its opcode
 * is "(unknown)" if Capstone does not know it, and "(valgrind)" for a client request's marker. */
JrDecoded jr_decode_executed(JrDisassembler *disassembler, uint16_t machine, const uint8_t *bytes,
                             size_t size, uint64_t address);

#endif
