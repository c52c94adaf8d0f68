/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Random amd64 programs. r14 says where to go on after a wild jump, and r15 counts a loop. */
#include "x86_64.h"

#include <string.h>

#include "program.h"
#include "x86_64_encoding.h"

#if defined(__x86_64__)

/* Offsets in STATE. */
enum {
    VECTORS = 128,
    FLAGS = VECTORS + 16 * 32,
    HOST = PAGE / 4
};

unsigned pool;
static size_t last_slot; /* an immediate that may be rewritten, or 0 */

static unsigned any_register(void)
{
    unsigned reg = below(pool);
    return reg + (reg >= RSP);
}

/* Half of the time from memory, which the translator cannot see through. */
static void set(unsigned reg, uint64_t value)
{
    if (one_in(2)) {
        encode(0, 8, 0x8B, reg, at(literal(value)));
    } else {
        byte(0x48 | reg >> 3);
        byte(0xB8 | (reg & 7));
        put(value, 8);
    }
    done(0, 0);
}

static Operand reaching(uintptr_t address)
{
    if (one_in(5))
        return at(address);
    Operand operand = {BASED, any_register(), (int32_t)below(64) - 32};
    set(operand.reg, address - (uintptr_t)operand.offset);
    return operand;
}

static Operand memory(unsigned size)
{
    return reaching(any_address(size, 1));
}

static Operand anywhere(unsigned size)
{
    return one_in(3) ? in(any_register()) : memory(size);
}

static unsigned any_size(void)
{
    return 1U << below(4);
}

static unsigned if_sure(Operand operand, unsigned flags)
{
    return operand.kind == REGISTER ? flags : 0;
}

static void arithmetic(void)
{
    unsigned size = any_size();
    unsigned kind = below(8); /* add or adc sbb and sub xor cmp */
    if ((kind == 2 || kind == 3) && !(defined & CF))
        kind = 0;
    Operand rm = anywhere(size);
    unsigned form = below(3);
    bool locks = form != 1 && kind != 7 && rm.kind != REGISTER && one_in(4);
    if (form == 2) {
        encode(locks ? LOCK : 0, size, size == 1 ? 0x80 : 0x83, kind, rm);
        byte((unsigned)random_value() & 0xFF);
    } else {
        encode(locks ? LOCK : 0, size, kind << 3 | form << 1 | (size > 1), any_register(), rm);
    }
    done(if_sure(rm, ALL), kind == 1 || kind == 4 || kind == 6 ? AF : 0);
}

static void move(void)
{
    static const unsigned widening[] = {0x0FB6, 0x0FB7, 0x0FBE, 0x0FBF};
    unsigned size = any_size();
    unsigned opcode = (one_in(2) ? 0x88 : 0x8A) | (size > 1);
    if (size >= 4 && one_in(3))
        opcode = widening[below(4)];
    Operand rm = anywhere(size);
    encode(0, size, opcode, any_register(), rm);
    done(0, 0);
}

static void modify(void)
{
    static const struct {
        unsigned opcode;
        int reg;
        unsigned spoils;
        bool may_lock;
    } kinds[] = {{0xFE, 0, 0, true},    {0xFE, 1, 0, true},    {0xF6, 2, 0, true},
                 {0xF6, 3, 0, true},    {0x86, -1, 0, true},   {0x0FC0, -1, 0, true},
                 {0x0FB0, -1, 0, true}, {0x84, -1, AF, false}, {0xF6, 4, ALL, false},
                 {0xF6, 5, ALL, false}, {0xD0, 0, 0, false},   {0xD0, 4, AF, false},
                 {0xD2, 5, ALL, false}, {0xD2, 1, OF, false}};
    unsigned size = any_size();
    unsigned i = below(sizeof kinds / sizeof *kinds);
    Operand rm = memory(size);
    unsigned reg = kinds[i].reg < 0 ? any_register() : (unsigned)kinds[i].reg;
    encode(kinds[i].may_lock && one_in(2) ? LOCK : 0, size, kinds[i].opcode | (size > 1), reg, rm);
    done(0, kinds[i].spoils);
}

static void test_bit(void)
{
    unsigned size = 2U << below(3);
    if (one_in(3)) {
        set(RSP, DATA + PAGE / 2); /* Valgrind needs some stack for this form */
        encode(0, size, 0x0FA3 + 8 * below(4), any_register(), in(any_register()));
    } else {
        Operand rm = reaching(any_address(size, size));
        encode(0, size, 0x0FBA, 4 + below(4), rm);
        byte(below(256));
    }
    done(0, ALL & ~CF);
}

static void define_flags(void)
{
    if ((defined | AF) == ALL && !one_in(4))
        return;
    encode(0, 8, 0x39, any_register(), in(any_register()));
    done(ALL, 0);
}

static void conditional(void)
{
    define_flags();
    Operand rm = memory(8);
    if (one_in(2))
        encode(0, 2U << below(3), 0x0F40 + below(16), any_register(), rm);
    else
        encode(0, 1, 0x0F90 + below(16), 0, rm);
    done(0, 0);
}

static void divide(void)
{
    unsigned size = any_size();
    if (one_in(2))
        set(RAX, random_value());
    if (!one_in(4))
        set(RDX, one_in(2) ? 0 : random_value());
    Operand rm = one_in(2) ? in(any_register()) : anywhere(size);
    encode(0, size, 0xF6 | (size > 1), 6 + below(2), rm);
    done(0, ALL);
    if (one_in(2)) {
        set(RAX, random_value());
        set(RDX, random_value());
    }
}

static void use_stack(void)
{
    set(RSP, any_address(8, 1));
    unsigned reg = any_register();
    switch (below(7)) {
    case 0:
    case 1:
        byte(0x40 | reg >> 3);
        plain((one_in(2) ? 0x50 : 0x58) | (reg & 7), 1);
        break;
    case 2:
        encode(0, 4, 0xFF, 6, memory(8)); /* push */
        done(0, 0);
        break;
    case 3:
        encode(0, 4, 0x8F, 0, reaching(good_address(8, 1))); /* pop */
        done(0, 0);
        break;
    case 4:
        plain(0xE8, 5); /* call the next instruction */
        break;
    case 5:
        set(RBP, any_address(8, 1));
        plain(0xC9, 1); /* leave */
        break;
    default:
        set(RSP, DATA + NO_ACCESS * PAGE + 2 * PAGE * (2 + below(2)) + 64);
        plain(0xC3, 1); /* ret, with nothing to pop */
    }
}

static void string(void)
{
    static const unsigned opcodes[] = {0xA4, 0xAA, 0xAC, 0xA6, 0xAE};
    unsigned size = any_size();
    unsigned kind = below(5);
    bool repeats = kind != 2 && one_in(2);
    /* Processors differ in which of two bad operands they report, and in the flags meanwhile. */
    bool source_is_bad = one_in(2);
    uintptr_t safe = DATA + 96;
    set(RSI, source_is_bad ? any_address(size, 1) : safe);
    set(RDI, source_is_bad ? safe : any_address(size, 1));
    set(RCX, below(6));
    bool backwards = one_in(4);
    if (backwards)
        plain(0xFD, 1);
    if (repeats && kind >= 3)
        defined = 0;
    if (size == 2)
        byte(0x66);
    if (repeats)
        byte(0xF3);
    byte(0x40 | (size == 8) << 3);
    plain(opcodes[kind] | (size > 1), 1);
    if (backwards)
        plain(0xFC, 1);
}

static void vector(void)
{
    static const unsigned kinds[][2] = {
        {0, 0x0F10},      {0, 0x0F11},    {0, 0x0F28},      {0, 0x0F29},      {0xF3, 0x0F6F},
        {0xF3, 0x0F7F},   {0x66, 0x0F6F}, {0x66, 0x0F7F},   {0xF3, 0x0F10},   {0xF3, 0x0F11},
        {0xF2, 0x0F10},   {0xF2, 0x0F11}, {0x66, 0x0F6E},   {0x66, 0x0F7E},   {0x66, 0x0FD6},
        {0, 0x0F16},      {0, 0x0F17},    {0x66, 0x0FFE},   {0x66, 0x0FEF},   {0, 0x0F57},
        {0x66, 0x0F74},   {0x66, 0x0F60}, {0x66, 0x0F3800}, {0x66, 0x0F3830}, {0xF2, 0x0F2A},
        {0x66, 0x0FE7},   {0xF2, 0x0FF0}, {0xF2, 0x0F12},   {0x66, 0x0F54},   {0, 0x0F14},
        {0x66, 0x0F3840}, {0xF3, 0x0FE6}, {0x66, 0x0FF3}};
    const unsigned *kind = kinds[below(sizeof kinds / sizeof *kinds)];
    Operand rm = reaching(any_address(16, one_in(2) ? 16 : 1));
    encode(kind[0], 4, kind[1], below(pool), rm);
    done(0, 0);
}

static void wide_vector(void)
{
    static const unsigned kinds[][3] = {
        {0xF3, 0x0F6F, 0}, {0xF3, 0x0F7F, 0},   {0xF3, 0x0F7F, 0},
        {0x66, 0x0F6F, 0}, {0x66, 0x0F7F, 0},   {0x66, 0x0F57, 1},
        {0x66, 0x0F14, 1}, {0x66, 0x0F3818, 0}, {0x66, 0x0F381A, 0}};
    const unsigned *kind = kinds[below(sizeof kinds / sizeof *kinds)];
    Operand rm = reaching(any_address(32, one_in(2) ? 32 : 1));
    encode_avx(kind[0], kind[1], below(pool), kind[2] ? below(pool) : 0, rm);
    done(0, 0);
}

static void x87(void)
{
    plain(0xE8D9, 2);                                 /* fld1 */
    encode(0, 4, 0xDB, one_in(2) ? 0 : 3, memory(4)); /* fild or fistp */
    done(0, 0);
    plain(0xE3DB, 2); /* fninit */
}

static void trap(void)
{
    static const unsigned kinds[][2] = {
        {0x0B0F, 2}, {0xCC, 1}, {0xF4, 1}, {0xC0B90F, 3}, {0x03CD, 2}};
    const unsigned *kind = kinds[below(5)];
    plain(kind[0], kind[1]);
}

static void harmless(void)
{
    encode(0, 4, one_in(2) ? 0x0F18 : 0x0F1F, 0, memory(8)); /* prefetch or nop */
    done(0, 0);
}

static void wild_jump(void)
{
    unsigned reg = any_register();
    set(reg, wild_target());
    byte(0x41);
    byte(0xB8 | (R14 & 7));
    plain(program.runs_at + program.size + 4 + 3, 4);
    encode(0, 4, 0xFF, 4, in(reg));
    done(0, 0);
}

/* A store through a second mapping is sure to be seen only after a serialising instruction. */
static void publish(void)
{
    if (program.written_at == program.runs_at) {
        if (one_in(2))
            plain(0x00EB, 2);
        return;
    }
    set(RAX, 0);
    plain(0xA20F, 2);
    for (unsigned reg = RAX; reg <= RBX; reg++)
        set(reg, random_value());
}

/* Writes a store of `size` bytes to the code. Gives where its 32-bit address is, to be added to. */
static void *store_to_code(unsigned size, unsigned reg)
{
    Operand rm = at(program.written_at);
    if (one_in(2)) {
        rm = (Operand){BASED, R14, 0};
        set(R14, program.written_at);
    }
    encode(0, size, one_in(4) ? 0x87 : 0x89, reg, rm);
    done(0, 0);
    void *address = program.bytes + program.size - 4;
    publish();
    return address;
}

static void aim(void *address, size_t offset)
{
    uint32_t value = 0;
    memcpy(&value, address, 4);
    value += (uint32_t)offset;
    memcpy(address, &value, 4);
}

/* Changes an immediate just ahead, or an earlier one for the next time round. */
static void rewrite_immediate(void)
{
    void *address = store_to_code(4, any_register());
    size_t earlier = last_slot;
    encode(0, 8, 0x81, 0, in(any_register()));
    last_slot = program.size;
    put(random_word(), 4);
    done(ALL, 0);
    aim(address, earlier && one_in(2) ? earlier : last_slot);
}

static void rewrite_instruction(void)
{
    static const unsigned instructions[] = {0x9066, 0x0B0F, 0xC889, 0xCA87};
    unsigned reg = any_register();
    set(reg, instructions[below(4)]);
    void *address = store_to_code(2, reg);
    aim(address, program.size);
    plain(instructions[below(4)], 2);
}

static void simple(unsigned count)
{
    static void (*const kinds[])(void) = {arithmetic,
                                          arithmetic,
                                          arithmetic,
                                          move,
                                          move,
                                          move,
                                          modify,
                                          modify,
                                          test_bit,
                                          divide,
                                          divide,
                                          conditional,
                                          use_stack,
                                          use_stack,
                                          string,
                                          vector,
                                          vector,
                                          wide_vector,
                                          x87,
                                          harmless,
                                          trap,
                                          wild_jump,
                                          rewrite_immediate,
                                          rewrite_instruction};
    while (count-- > 0) {
        void (*kind)(void) = kinds[below(sizeof kinds / sizeof *kinds)];
        if (kind != wide_vector || __builtin_cpu_supports("avx"))
            kind();
    }
}

static void branch(void)
{
    define_flags();
    plain(0x800F + (below(16) << 8), 6);
    size_t from = program.size;
    unsigned defined_if_taken = defined;
    simple(1 + below(2));
    aim(program.bytes + from - 4, program.size - from);
    defined &= defined_if_taken;
    program.places[start].defined_flags = defined;
}

static void loop(void)
{
    set(R15, 2 + below(4));
    size_t top = program.size;
    program.places[top].defined_flags = defined = 0;
    simple(1 + below(3));
    encode(0, 8, 0xFF, 1, in(R15));
    done(ALL & ~CF, 0);
    put(0x850F, 2);
    plain((uint32_t)(top - program.size - 4), 4);
}

/* `opcode` is that of a load or a store. */
static void move_registers(uintptr_t address, unsigned opcode)
{
    for (unsigned reg = 0; reg < 16; reg++) {
        encode(0, 8, opcode, reg, at(address + 8UL * reg));
        done(0, 0);
    }
}

static void move_vectors(unsigned opcode)
{
    for (unsigned reg = 0; reg < 16; reg++) {
        if (__builtin_cpu_supports("avx"))
            encode_avx(0xF3, opcode, reg, 0, at(STATE + VECTORS + 32 * reg));
        else
            encode(0xF3, 4, opcode, reg, at(STATE + VECTORS + 32 * reg));
        done(0, 0);
    }
}

void generate(void)
{
    start = last_slot = defined = 0;
    pool = one_in(2) ? 3 : 13;
    *(uint64_t *)(STATE + 8 * RSP) = DATA + PAGE / 2;
    move_registers(STATE + HOST, 0x89);
    move_vectors(0x0F6F);
    move_registers(STATE, 0x8B);
    for (unsigned count = 3 + below(10); count > 0; count--) {
        if (one_in(6))
            (one_in(2) ? branch : loop)();
        else
            simple(1);
    }
    move_registers(STATE, 0x89);
    move_vectors(0x0F7F);
    move_registers(STATE + HOST, 0x8B);
    plain(0x589C, 2); /* pushf; pop %rax */
    plain(0x25 | (uint64_t)(defined | DF) << 8, 5);
    encode(0, 8, 0x89, RAX, at(STATE + FLAGS));
    plain(0xC3, 1);
}

#endif
