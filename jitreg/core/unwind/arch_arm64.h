/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The arm64 part of arch.h. */
#ifndef JITREG_CORE_UNWIND_ARCH_ARM64_H
#define JITREG_CORE_UNWIND_ARCH_ARM64_H

enum {
    JR_OFFSET_SP = offsetof(VexGuestArchState, guest_XSP),
    JR_OFFSET_FP = offsetof(VexGuestArchState, guest_X29),
    JR_OFFSET_LR = offsetof(VexGuestArchState, guest_X30),
    JR_LINK_SIZE = 0
};

static inline JrRegisters jr_arch_from_start(const UnwindStartRegs *r)
{
    return (JrRegisters){r->r_pc, r->r_sp, r->misc.ARM64.x29, r->misc.ARM64.x30, true};
}

static inline JrRegisters jr_arch_from_unwind(const D3UnwindRegs *r)
{
    return (JrRegisters){.pc = r->pc, .sp = r->sp, .fp = r->x29, .lr = r->x30};
}

static inline D3UnwindRegs jr_arch_to_unwind(const JrRegisters *r)
{
    return (D3UnwindRegs){.pc = r->pc - !r->is_exact, .sp = r->sp, .x29 = r->fp, .x30 = r->lr};
}

/* A chased call leaves no trace in the IR. VEX chases nothing more after a conditional branch, and
 * Memcheck needs that much to understand "a && b". It has just read up to the first branch. */
static inline bool jr_arch_may_chase(Addr start)
{
    for (Addr a = start; VG_(am_is_valid_for_client)(a, 4, VKI_PROT_READ); a += 4) {
        uint32_t instruction = jr_load32((const void *)a);
        bool is_direct = (instruction & 0x7C000000) == 0x14000000;        /* b, bl */
        bool is_conditional = (instruction & 0xFE000000) == 0x54000000 || /* b.cond */
                              (instruction & 0x7C000000) == 0x34000000;   /* cbz, tbz, ... */
        if (is_direct || is_conditional || a - start > 400)
            return is_conditional;
    }
    return false;
}

/* bl or blr */
static inline bool jr_arch_follows_call(Addr a)
{
    uint32_t before = 0;
    return jr_core_read_guest(&before, a - 4, sizeof before) &&
           ((before & 0xFC000000) == 0x94000000 || (before & 0xFFFFFC1F) == 0xD63F0000);
}

static inline bool jr_arch_is_after_call(Addr a)
{
    return jr_arch_follows_call(a);
}

#endif
