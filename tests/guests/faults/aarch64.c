/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Random arm64 programs. x15 and x16 are scratch, and x17 says where to go on after a wild jump. */
#define _GNU_SOURCE
#include "program.h"

#include <signal.h>
#include <string.h>

#if defined(__aarch64__)

enum {
    X15 = 15,
    X16,
    X17,
    SP = 31,
    USED = 15
};

/* Offsets in STATE. */
enum {
    VECTORS = 128,
    FLAGS = VECTORS + 8 * 16,
    HOST_SP = PAGE / 4
};

static unsigned pool; /* few registers make for many unused results */

static void put(uint32_t instruction)
{
    memcpy(program.bytes + program.size, &instruction, 4);
    program.size += 4;
}

static void set_32(unsigned reg, uintptr_t value)
{
    put(0xD2800000 | (value & 0xFFFF) << 5 | reg);
    put(0xF2A00000 | (value >> 16 & 0xFFFF) << 5 | reg);
}

/* Half of the time from memory, which the translator cannot see through. */
static void set(unsigned reg, uint64_t value)
{
    unsigned to = reg == SP ? X16 : reg;
    if (value >> 32 || one_in(2)) {
        set_32(to, literal(value));
        put(0xF9400000 | to << 5 | to);
    } else {
        set_32(to, value);
    }
    if (reg == SP)
        put(0x91000000 | to << 5 | SP);
}

static void arithmetic(void)
{
    /* adds subs ands adcs eor sdiv udiv csel */
    static const uint32_t kinds[] = {0x2B000000, 0x6B000000, 0x6A000000, 0x3A000000,
                                     0x4A000000, 0x1AC00C00, 0x1AC00800, 0x1A80B000};
    uint32_t instruction = kinds[below(8)];
    instruction |= below(2) << 31;
    for (unsigned field = 0; field < 3; field++)
        instruction |= below(pool) << (field == 2 ? 16 : 5 * field);
    put(instruction);
}

/* Sets up a base register that is none of the pool's. With `adds`, the access is `offset` further.
 */
static uint32_t base(unsigned size, int offset, bool adds)
{
    bool on_stack = offset % 16 == 0 && one_in(2);
    unsigned reg = on_stack ? SP : X15;
    /* The architecture leaves open what a store across the edge of a page has written. */
    set(reg, any_address(size, on_stack && size < 16 ? 16 : size) - (adds ? (uintptr_t)offset : 0));
    return reg << 5;
}

static void load_or_store(void)
{
    static const unsigned modes[] = {0, 1, 3}; /* no write-back, after, before */
    unsigned mode = modes[below(3)];
    unsigned log_size = below(5);
    bool is_vector = log_size == 4 || one_in(4);
    int offset = one_in(2) ? 16 * ((int)below(8) - 4) : (int)below(64) - 32;
    uint32_t instruction = 0x38000000 | (log_size & 3) << 30 | is_vector << 26 |
                           (log_size >> 2) << 23 | (offset & 0x1FF) << 12 | mode << 10;
    instruction |= base(1U << log_size, offset, mode != 1);
    instruction |= below(2) << 22;
    put(instruction | below(pool));
}

static void pair(void)
{
    static const uint32_t kinds[][2] = {
        {0x28000000, 4}, {0xA8000000, 8}, {0x6C000000, 8}, {0xAC000000, 16}};
    const uint32_t *kind = kinds[below(4)];
    unsigned mode = 1 + below(3); /* after, no write-back, before */
    int steps = 4 * ((int)below(4) - 2);
    uint32_t instruction = kind[0] | mode << 23 | (steps & 0x7F) << 15;
    instruction |= base(2 * kind[1], steps * (int)kind[1], mode != 1);
    instruction |= below(2) << 22;
    unsigned first = below(pool);
    put(instruction | (first + 1) % pool << 10 | first);
}

static void trap(void)
{
    uint32_t number = below(1000);
    put(one_in(2) ? number : 0xD4200000 | number << 5); /* udf or brk */
}

static void wild_jump(void)
{
    set(X15, wild_target());
    set_32(X17, program.runs_at + program.size + 12);
    put(0xD61F0000 | X15 << 5);
}

static void rewrite(void)
{
    set(X15, one_in(4) ? 0 : 0xD2800000 | below(1000) << 5); /* udf, or a move to x0 */
    size_t slot = program.size + 10UL * 4;
    set_32(X16, program.written_at + slot);
    put(0xB9000000 | X16 << 5 | X15);
    set_32(X16, program.runs_at + slot);
    put(0xD50B7B20 | X16); /* dc cvau */
    put(0xD5033B9F);       /* dsb ish */
    put(0xD50B7520 | X16); /* ic ivau */
    put(0xD5033B9F);
    put(0xD5033FDF); /* isb */
    put(0xD2800020);
}

static void move_registers(bool loads)
{
    set_32(X16, STATE);
    for (unsigned reg = 0; reg < USED; reg++)
        put(0xF9000000 | loads << 22 | reg << 10 | X16 << 5 | reg);
    for (unsigned reg = 0; reg < 8; reg++)
        put(0x3D800000 | loads << 22 | (VECTORS / 16 + reg) << 10 | X16 << 5 | reg);
}

void generate(void)
{
    static void (*const kinds[])(void) = {arithmetic, arithmetic, load_or_store, load_or_store,
                                          pair,       trap,       wild_jump,     rewrite};
    pool = one_in(2) ? 3 : 8;
    move_registers(true);
    put(0x91000000 | SP << 5 | X15);
    put(0xF9000000 | HOST_SP / 8 << 10 | X16 << 5 | X15);
    put(0xEB01001F); /* cmp x0, x1 */
    set(SP, DATA + PAGE / 2);
    set_32(X15, 0);
    set_32(X17, 0);
    for (unsigned count = 3 + below(14); count > 0; count--)
        kinds[below(8)]();
    move_registers(false);
    put(0xD53B4200 | X15); /* mrs nzcv */
    put(0xF9000000 | FLAGS / 8 << 10 | X16 << 5 | X15);
    put(0xF9400000 | HOST_SP / 8 << 10 | X16 << 5 | X15);
    put(0x91000000 | X15 << 5 | SP);
    put(0xD65F03C0); /* ret */
}

uintptr_t context_pc(const ucontext_t *context)
{
    return context->uc_mcontext.pc;
}

/* They follow a header of 16 bytes. */
static uint8_t *vectors_of(const ucontext_t *context)
{
    return (uint8_t *)context->uc_mcontext.__reserved + 16;
}

void observe_context(const ucontext_t *context)
{
    for (int i = 0; i <= X17; i++)
        observe("register", i, context->uc_mcontext.regs[i]);
    observe("sp", 0, context->uc_mcontext.sp);
    observe("flags", 0, context->uc_mcontext.pstate >> 28 & 15);
    observe_bytes("vectors", vectors_of(context), 8UL * 16);
}

void skip_and_edit(int signal, ucontext_t *context)
{
    (void)signal;
    mcontext_t *machine = &context->uc_mcontext;
    machine->pc = machine->pc - program.runs_at < PAGE ? machine->pc + 4 : machine->regs[X17];
    if (one_in(3))
        machine->regs[below(pool)] = random_value();
    if (one_in(4))
        machine->pstate ^= (uint64_t)below(16) << 28;
    if (one_in(4))
        vectors_of(context)[below(16 * pool)] ^= 0xFF;
}

#endif
