/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The amd64 part of calls.h. */
#ifndef JITREG_CORE_CALLS_AMD64_H
#define JITREG_CORE_CALLS_AMD64_H

enum {
    CALLS_SP = offsetof(VexGuestArchState, guest_RSP),
    CALLS_FP = offsetof(VexGuestArchState, guest_RBP),
    CALLS_LR = CALLS_FP, /* there is none, and its value is not used */
    CALLS_LINK_SIZE = 8
};

static inline JrRegisters calls_from_start(const UnwindStartRegs *r)
{
    return (JrRegisters){.pc = r->r_pc, .sp = r->r_sp, .fp = r->misc.AMD64.r_rbp, .is_exact = true};
}

static inline JrRegisters calls_from_unwind(const D3UnwindRegs *r)
{
    return (JrRegisters){.pc = r->xip, .sp = r->xsp, .fp = r->xbp};
}

static inline D3UnwindRegs calls_to_unwind(const JrRegisters *r)
{
    return (D3UnwindRegs){.xip = r->pc - !r->is_exact, .xsp = r->sp, .xbp = r->fp};
}

static inline bool calls_may_chase(Addr start)
{
    (void)start;
    return true;
}

static inline bool calls_follows_call(Addr a)
{
    (void)a;
    return false;
}

#endif
