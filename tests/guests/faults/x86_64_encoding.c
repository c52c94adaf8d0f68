/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "x86_64_encoding.h"

#include <string.h>

#include "program.h"

unsigned defined;
size_t start;

void put(uint64_t value, unsigned size)
{
    memcpy(program.bytes + program.size, &value, size);
    program.size += size;
}

void byte(unsigned value)
{
    put(value, 1);
}

void done(unsigned defines, unsigned spoils)
{
    program.places[start] = (Place){(uint16_t)program.size, defined};
    start = program.size;
    defined = (defined | defines) & ~spoils;
    program.places[start].defined_flags = defined;
}

void plain(uint64_t bytes, unsigned size)
{
    put(bytes, size);
    done(0, 0);
}

static void modrm(unsigned reg, Operand rm)
{
    reg = (reg & 7) << 3;
    if (rm.kind == REGISTER) {
        byte(0xC0 | reg | (rm.reg & 7));
        return;
    }
    byte((rm.kind == BASED ? 0x84 : 0x04) | reg);
    byte(0x20 | (rm.kind == BASED ? rm.reg & 7 : 5));
    put((uint32_t)rm.offset, 4);
}

void encode(unsigned prefix, unsigned size, unsigned opcode, unsigned reg, Operand rm)
{
    if (size == 2)
        byte(0x66);
    if (prefix)
        byte(prefix);
    byte(0x40 | (size == 8) << 3 | (reg >> 3) << 2 | rm.reg >> 3);
    for (int shift = 16; shift >= 0; shift -= 8) {
        if (opcode >> shift || !shift)
            byte(opcode >> shift & 0xFF);
    }
    modrm(reg, rm);
}

void encode_avx(unsigned prefix, unsigned opcode, unsigned reg, unsigned second, Operand rm)
{
    byte(0xC4);
    byte((reg < 8) << 7 | 0x40 | (rm.reg < 8) << 5 | (opcode >> 8 == 0x0F ? 1 : 2));
    byte((~second & 15) << 3 | 4 | (prefix == 0x66 ? 1 : 2));
    byte(opcode & 0xFF);
    modrm(reg, rm);
}

Operand in(unsigned reg)
{
    return (Operand){REGISTER, reg, 0};
}

Operand at(uintptr_t address)
{
    return (Operand){ABSOLUTE, 0, (int32_t)address};
}
