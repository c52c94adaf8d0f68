/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The amd64 part of arch.h. */
#ifndef JITREG_TOOL_ARCH_AMD64_H
#define JITREG_TOOL_ARCH_AMD64_H

#include "pub_tool_basics.h"

#include "pub_tool_guest.h"
#include "pub_tool_machine.h"

#include "jitreg/base/bytes.h"
#include "jitreg/core/pub_tool_jit.h"

enum {
    ARCH_IP = offsetof(VexGuestArchState, guest_RIP),
    ARCH_SP = offsetof(VexGuestArchState, guest_RSP),
    ARCH_FP = offsetof(VexGuestArchState, guest_RBP),
    ARCH_INTEGER_RESULT = offsetof(VexGuestArchState, guest_RAX),
    ARCH_FLOATS = offsetof(VexGuestArchState, guest_YMM0),
    ARCH_FLOAT_SIZE = 32,
    ARCH_FIRST_REGISTER = offsetof(VexGuestArchState, guest_RAX),
    ARCH_REGISTERS = 16,
    ARCH_VECTOR_BYTES = 16 * 32,
    ARCH_LINK_SIZE = 8,
    ARCH_ELF_MACHINE = 62,
    ARCH_STUB_SIZE = 8,
};

#define ARCH_INTEGER_ARGUMENTS                                                                     \
    offsetof(VexGuestArchState, guest_RDI), offsetof(VexGuestArchState, guest_RSI),                \
        offsetof(VexGuestArchState, guest_RDX), offsetof(VexGuestArchState, guest_RCX),            \
        offsetof(VexGuestArchState, guest_R8), offsetof(VexGuestArchState, guest_R9)

static inline uint64_t arch_ticks(void)
{
    return __builtin_ia32_rdtsc();
}

/* [endbr64] [bnd] jmp *offset(%rip) */
static inline bool arch_is_stub(const uint8_t *code)
{
    code += jr_load32(code) == 0xFA1E0FF3 ? 4 : 0;
    code += code[0] == 0xF2;
    return code[0] == 0xFF && code[1] == 0x25;
}

static inline Addr arch_stub_slot(Addr stub, UWord *instructions)
{
    uint8_t code[ARCH_STUB_SIZE + 3];
    if (!VG_(jit_read_guest)(code, stub, sizeof code) || !arch_is_stub(code))
        return 0;
    size_t at = jr_load32(code) == 0xFA1E0FF3 ? 4 : 0;
    *instructions = at ? 2 : 1;
    at += 2 + (code[at] == 0xF2);
    return stub + at + 4 + (Addr)(int32_t)jr_load32(code + at);
}

static inline Addr arch_stub_source(Addr stub)
{
    UWord instructions = 0;
    return arch_stub_slot(stub, &instructions);
}

/* jcc, jrcxz and loop, after any hints of their direction and the prefixes bnd and addr32. */
static inline bool arch_is_branch(const uint8_t *code, size_t size)
{
    while (size > 2 &&
           ((*code & 0xEF) == 0x2E || *code == 0xF2 || *code == 0x67 || (*code & 0xF0) == 0x40))
        code++, size--;
    return (*code & 0xF0) == 0x70 || (*code & 0xFC) == 0xE0 ||
           (size > 1 && *code == 0x0F && (code[1] & 0xF0) == 0x80);
}

/* A string instruction: prefixes that include rep or repne, then one opcode byte. */
static inline bool arch_repeats(const uint8_t *code, size_t size)
{
    bool has_rep = false;
    for (size_t i = 0; i + 1 < size; i++) {
        bool other_prefix = (code[i] & 0xF0) == 0x40 || (code[i] & 0xFC) == 0x64;
        if ((code[i] & 0xFE) == 0xF2)
            has_rep = true;
        else if (!other_prefix)
            return false;
    }
    return has_rep && code[size - 1] >= 0xA4 && code[size - 1] <= 0xAF;
}

static inline Addr arch_handler_return(ThreadId tid)
{
    Addr address = 0;
    return VG_(jit_read_guest)(&address, VG_(get_SP)(tid), sizeof address) ? address : 0;
}

/* Gives 0, and leaves its return address on the processor's prediction stack. In a tail call that
 * is its caller's. A compiler that makes no tail call of it costs only speed. */
__attribute__((naked, noinline, unused)) static UWord arch_return_by_jump(void)
{
    __asm__("pop %r11; xor %eax, %eax; jmp *%r11");
}

/* Defines name_leave_shortcut, to which a block may jump. It runs name_leave with the guest state
 * and the place of that function's own return address, which it must fill in. */
#define ARCH_SHORTCUTS(name)                                                                       \
    __asm__(".pushsection .text\n.p2align 4\n" #name                                               \
            "_leave_shortcut: push %rax; mov %rbp, %rdi; mov %rsp, %rsi; jmp " #name               \
            "_leave\n.popsection")

#endif
