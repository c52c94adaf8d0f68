/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --jit-check=abi: the C calling convention, where generated code meets compiled code.
 *
 * Compiled code here is plain code, which has unwind data. That leaves out the hand-written stubs
 * with which a runtime has conventions of its own. A call is filed under its stack pointer, so
 * threads, fibres and longjmp need no care.
 *
 * The helpers are for the end of a block, where all registers are exact. `pc` is the address of the
 * instruction that goes to `target`. None fails, and none changes the guest. */
#ifndef JITREG_CORE_CHECKS_ABI_H
#define JITREG_CORE_CHECKS_ABI_H

#include "pub_core_basics.h"

enum {
    JR_ABI_STACK_ALIGNMENT = 16,
    JR_ABI_SITES = 1 << 16
};

/* Not 0 at (address % JR_ABI_SITES) if a call into generated code may return to that address. */
extern UChar jr_abi_sites[JR_ABI_SITES];

void jr_abi_start(void);

/* Compiled code calls or jumps to what may be generated code. */
void jr_abi_call(Addr target, Addr return_address);
void jr_abi_jump(Addr target, Addr pc);

/* Generated code goes to what may be the return address of such a call. */
void jr_abi_return(Addr target, Addr pc);

/* Generated code calls or jumps with a stack that would be misaligned for a C function. */
void jr_abi_misaligned(Addr target, Addr pc, UWord is_call);

#endif
