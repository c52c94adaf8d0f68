/* SPDX-License-Identifier: GPL-2.0-or-later */
/* arch.h where JR_CAN_UNWIND is 0. Tracked calls and unwind data are refused there, so this only
 * lets the same sources build. */
#ifndef JITREG_CORE_UNWIND_ARCH_OTHER_H
#define JITREG_CORE_UNWIND_ARCH_OTHER_H

#include "pub_core_libcassert.h"

enum {
    JR_OFFSET_SP = -1,
    JR_OFFSET_FP = -2,
    JR_OFFSET_LR = -3,
    JR_LINK_SIZE = 0
};

#define JR_ARCH_LACKS(type, argument)                                                              \
    ((void)(argument), VG_(core_panic)("no unwinding of generated code here"), (type){0})

#define jr_arch_from_start(r) JR_ARCH_LACKS(JrRegisters, r)
#define jr_arch_from_unwind(r) JR_ARCH_LACKS(JrRegisters, r)
#define jr_arch_to_unwind(r) JR_ARCH_LACKS(D3UnwindRegs, r)
#define jr_arch_may_chase(start) JR_ARCH_LACKS(bool, start)
#define jr_arch_follows_call(a) JR_ARCH_LACKS(bool, a)
#define jr_arch_is_after_call(a) JR_ARCH_LACKS(bool, a)

#endif
