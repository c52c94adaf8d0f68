/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What unwinding must know of the processor. Each architecture's header defines:
 *
 *   JR_OFFSET_SP, _FP, _LR     offsets in the guest state
 *   JR_LINK_SIZE               the bytes that a call pushes
 *   jr_arch_from_start(r)      ours from Valgrind's two kinds of register set, and back
 *   jr_arch_from_unwind(r), jr_arch_to_unwind(r)
 *   jr_arch_may_chase(start)   whether a block of tracked code may go on past its first branch
 *   jr_arch_follows_call(a)    whether a call that pushes nothing may return to `a`
 *   jr_arch_is_after_call(a)   whether any call may
 *
 * The last three may read the guest's code, and give false where they cannot. */
#ifndef JITREG_CORE_UNWIND_ARCH_H
#define JITREG_CORE_UNWIND_ARCH_H

#include "pub_core_basics.h"
#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_debuginfo.h"
#include "pub_tool_guest.h"

#include "jitreg/base/bytes.h"
#include "jitreg/callers/notes.h"
#include "jitreg/core/host/guest.h"
#include "jitreg/core/host/platform.h"

#if !JR_CAN_UNWIND
#include "jitreg/core/unwind/arch_other.h"
#elif defined(VGA_amd64)
#include "jitreg/core/unwind/arch_amd64.h"
#else
#include "jitreg/core/unwind/arch_arm64.h"
#endif

#endif
