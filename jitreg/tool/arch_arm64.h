/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The arm64 part of arch.h. */
#ifndef JITREG_TOOL_ARCH_ARM64_H
#define JITREG_TOOL_ARCH_ARM64_H

#ifdef VGA_arm64

#include "pub_tool_basics.h"

#include "pub_tool_guest.h"
#include "pub_tool_machine.h"

#include "jitreg/base/bytes.h"
#include "jitreg/core/pub_tool_jit.h"

enum {
    ARCH_IP = offsetof(VexGuestArchState, guest_PC),
    ARCH_SP = offsetof(VexGuestArchState, guest_XSP),
    ARCH_FP = offsetof(VexGuestArchState, guest_X29),
    ARCH_INTEGER_RESULT = offsetof(VexGuestArchState, guest_X0),
    ARCH_FLOATS = offsetof(VexGuestArchState, guest_Q0),
    ARCH_FLOAT_SIZE = 16,
    ARCH_FIRST_REGISTER = offsetof(VexGuestArchState, guest_X0),
    ARCH_REGISTERS = 31,
    ARCH_VECTOR_BYTES = 32 * 16,
    ARCH_LINK_SIZE = 0,
    ARCH_ELF_MACHINE = 183,
    ARCH_STUB_SIZE = 12,
};

#define ARCH_INTEGER_ARGUMENTS                                                                     \
    offsetof(VexGuestArchState, guest_X0), offsetof(VexGuestArchState, guest_X1),                  \
        offsetof(VexGuestArchState, guest_X2), offsetof(VexGuestArchState, guest_X3),              \
        offsetof(VexGuestArchState, guest_X4), offsetof(VexGuestArchState, guest_X5),              \
        offsetof(VexGuestArchState, guest_X6), offsetof(VexGuestArchState, guest_X7)

static inline uint64_t arch_ticks(void)
{
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

/* [bti c] adrp x16, page; ldr x17, [x16, offset] */
static inline bool arch_is_stub(const uint8_t *code)
{
    code += jr_load32(code) == 0xD503245F ? 4 : 0;
    return (jr_load32(code) & 0x9F00001F) == 0x90000010 &&
           (jr_load32(code + 4) & 0xFFC003FF) == 0xF9400211;
}

/* A stub here also sets two registers. */
static inline Addr arch_stub_slot(Addr stub, const UWord *instructions)
{
    (void)stub, (void)instructions;
    return 0;
}

static inline Addr arch_stub_source(Addr stub)
{
    uint8_t code[ARCH_STUB_SIZE];
    if (!VG_(jit_read_guest)(code, stub, sizeof code) || !arch_is_stub(code))
        return 0;
    size_t at = jr_load32(code) == 0xD503245F ? 4 : 0;
    uint32_t adrp = jr_load32(code + at);
    int64_t pages = (int64_t)((int32_t)(adrp << 8) >> 13) * 4 + (adrp >> 29 & 3);
    Addr offset = (Addr)(jr_load32(code + at + 4) >> 10 & 0xFFF) * 8;
    return ((stub + at) & ~(Addr)0xFFF) + (Addr)pages * 4096 + offset;
}

/* b.cond, cbz, cbnz, tbz and tbnz. */
static inline bool arch_is_branch(const uint8_t *code, size_t size)
{
    uint32_t word = size == 4 ? jr_load32(code) : 0;
    return (word & 0xFF000000) == 0x54000000 || (word & 0x7C000000) == 0x34000000;
}

static inline bool arch_repeats(const uint8_t *code, size_t size)
{
    (void)code;
    (void)size;
    return false;
}

static inline Addr arch_handler_return(ThreadId tid)
{
    Addr address = 0;
    VG_(get_shadow_regs_area)(tid, (UChar *)&address, 0, offsetof(VexGuestArchState, guest_X30),
                              sizeof address);
    return address;
}

#endif
#endif
