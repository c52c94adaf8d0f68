/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the tool needs to know about the processor. Each architecture's header defines:
 *
 *   ARCH_IP, ARCH_SP, ARCH_FP  offsets of those three pointers in the guest state
 *   ARCH_FIRST_REGISTER, ARCH_REGISTERS   the offset and number of the general registers
 *   ARCH_VECTOR_BYTES       the whole size of the registers at ARCH_FLOATS
 *   ARCH_LINK_SIZE          the bytes that a call pushes
 *   ARCH_ELF_MACHINE
 *   ARCH_STUB_SIZE          the bytes that arch_is_stub looks at
 *   ARCH_INTEGER_ARGUMENTS  offsets of the registers that hold integer arguments, in order
 *   ARCH_INTEGER_RESULT     of the one that holds such a result
 *   ARCH_FLOATS             of the first floating-point register; each has ARCH_FLOAT_SIZE bytes
 *   arch_ticks()            a fast counter that runs at a constant rate
 *   arch_is_stub(code)      whether this is a linker's stub that only jumps on
 *   arch_stub_slot(...)     where such a stub finds its target, if it does nothing else; or 0
 *   arch_stub_source(stub)  where any such stub finds its target; or 0
 *   arch_is_branch(code, n) whether this instruction is a conditional jump
 *   arch_repeats(code, n)   whether Valgrind runs this instruction once for each repetition
 *   arch_handler_return(t)  where a signal handler that is about to start will return to
 *   ARCH_SHORTCUTS(name)    optional: see shortcuts.h
 */
#ifndef JITREG_TOOL_ARCH_H
#define JITREG_TOOL_ARCH_H

#include "pub_tool_basics.h"

#include "pub_tool_guest.h"
#include "pub_tool_machine.h"

#include "jitreg/base/bytes.h"

#if defined(VGA_amd64)
#include "jitreg/tool/arch_amd64.h"
#elif defined(VGA_arm64)
#include "jitreg/tool/arch_arm64.h"
#else
#error "jitreg supports amd64 and arm64 only"
#endif

#endif
