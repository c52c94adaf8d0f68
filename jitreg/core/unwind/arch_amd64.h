/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The amd64 part of arch.h. */
#ifndef JITREG_CORE_UNWIND_ARCH_AMD64_H
#define JITREG_CORE_UNWIND_ARCH_AMD64_H

enum {
    JR_OFFSET_SP = offsetof(VexGuestArchState, guest_RSP),
    JR_OFFSET_FP = offsetof(VexGuestArchState, guest_RBP),
    JR_OFFSET_LR = JR_OFFSET_FP, /* there is none, and its value is not used */
    JR_LINK_SIZE = 8
};

static inline JrRegisters jr_arch_from_start(const UnwindStartRegs *r)
{
    return (JrRegisters){.pc = r->r_pc, .sp = r->r_sp, .fp = r->misc.AMD64.r_rbp, .is_exact = true};
}

static inline JrRegisters jr_arch_from_unwind(const D3UnwindRegs *r)
{
    return (JrRegisters){.pc = r->xip, .sp = r->xsp, .fp = r->xbp};
}

static inline D3UnwindRegs jr_arch_to_unwind(const JrRegisters *r)
{
    return (D3UnwindRegs){.xip = r->pc - !r->is_exact, .xsp = r->sp, .xbp = r->fp};
}

static inline bool jr_arch_may_chase(Addr start)
{
    (void)start;
    return true;
}

static inline bool jr_arch_follows_call(Addr a)
{
    (void)a;
    return false;
}

/* E8 and an offset; or FF, a ModRM byte whose middle field is 2, and what that byte calls for. */
static inline bool jr_arch_is_after_call(Addr a)
{
    uint8_t before[8] = {0}; /* the last is spare */
    if (!jr_core_read_guest(before, a - 7, 7))
        return false;
    for (unsigned size = 2; size <= 7; size++) {
        const uint8_t *call = &before[7 - size];
        unsigned mode = call[1] >> 6;
        bool has_index = mode != 3 && call[1] % 8 == 4;
        bool is_far = mode == 2 || (mode == 0 && call[1 + has_index] % 8 == 5);
        if (call[0] == 0xFF && (call[1] & 0x38) == 0x10 &&
            size == 2U + has_index + (is_far ? 4 : mode == 1))
            return true;
    }
    return before[2] == 0xE8;
}

#endif
