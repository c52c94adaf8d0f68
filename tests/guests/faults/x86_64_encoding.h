/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes amd64 instructions to the program, and notes the flags that are defined at each. */
#ifndef FAULTS_X86_64_ENCODING_H
#define FAULTS_X86_64_ENCODING_H

#include <stddef.h>
#include <stdint.h>

enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R14 = 14,
    R15
};
enum {
    CF = 1,
    PF = 4,
    AF = 0x10,
    ZF = 0x40,
    SF = 0x80,
    DF = 0x400,
    OF = 0x800
};
enum {
    ALL = CF | PF | AF | ZF | SF | OF,
    LOCK = 0xF0
};

typedef struct {
    enum {
        REGISTER,
        BASED,
        ABSOLUTE
    } kind;
    unsigned reg;
    int32_t offset;
} Operand;

extern unsigned defined; /* the flags that have one right value here */
extern size_t start;     /* of the instruction being written */

void put(uint64_t value, unsigned size);
void byte(unsigned value);

/* Ends an instruction. One that may be skipped cannot be relied on to define anything. */
void done(unsigned defines, unsigned spoils);

void plain(uint64_t bytes, unsigned size);

/* `opcode` is in the order written, as 0x0F3800. */
void encode(unsigned prefix, unsigned size, unsigned opcode, unsigned reg, Operand rm);

/* A 256-bit AVX instruction with the implied prefix 66 or F3. */
void encode_avx(unsigned prefix, unsigned opcode, unsigned reg, unsigned second, Operand rm);

Operand in(unsigned reg);
Operand at(uintptr_t address);

#endif
