/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Everything that the patches to Valgrind's core call, and what they add for us to call. */
#ifndef JITREG_CORE_PUB_CORE_JIT_H
#define JITREG_CORE_PUB_CORE_JIT_H

#include "libvex_ir.h"
#include "pub_core_basics.h"
#include "pub_core_debuginfo.h"
#include "pub_core_execontext.h"

#include "jitreg/callers/notes.h"
#include "libvex.h"

#include "jitreg/core/pub_tool_jit.h"

/* ---- m_main.c ---- */

/* True if `arg` is one of ours. A bad value ends the run with a message. */
Bool VG_(jit_process_option)(const HChar *arg);
void VG_(jit_print_usage)(void);

/* Sees every option, so that a later one can override its part of --jit. */
void VG_(jit_observe_option)(const HChar *arg);

/* Just after the tool's post_clo_init, and just before its fini. */
void VG_(jit_start)(void);
void VG_(jit_finish)(void);

/* ---- m_translate.c ---- */

/* LibVEX_Translate, or the same from --translation-cache. It may be left by a fault. */
VexTranslateResult VG_(jit_translate)(VexTranslateArgs *arguments);

/* Where the next translation keeps the code that its indirect jump goes through. */
void VG_(jit_offer_indirect_exit)(const void **exit);

/* A block at `a` is about to be translated. This may discard others. */
void VG_(jit_before_translation)(ThreadId tid, Addr a);

/* The GDB interface's hook must start a block, and that block needs this preamble. */
Bool VG_(jit_is_hook)(Addr a);
Bool VG_(jit_hook_preamble)(void *closure, IRSB *block);

/* Gives the set of extents that need a self-check under --jit, with the VEX_CARE bits of the
 * block, and may raise `*updates`. */
UInt VG_(jit_guard_block)(const VexGuestExtents *extents, VexRegisterUpdates *updates);

/* Whether these bytes, which lie in two pages at most, are code that cannot change until a system
 * call has had its translations discarded or suspended. */
Bool VG_(jit_is_sealed)(Addr start, SizeT size);

/* ---- m_transtab.c ---- */

/* Added there: as VG_(discard_translations), for a range that is no longer executable. A
 * translation of sealed code comes back if its code is found sealed and unchanged again. */
void VG_(suspend_translations)(Addr start, SizeT size);

/* ---- syswrap-main.c ---- */

/* A system call with these six arguments is done. Translations may be discarded here. */
void VG_(jit_notify_syscall)(Word number, const UWord *arg, SysRes result);

/* ---- m_signals.c ---- */

Bool VG_(jit_has_precise_faults)(Addr ip);

/* True if the faulting instruction may simply be tried again. */
Bool VG_(jit_mend_fault)(Int signal, Addr a);

/* ---- scheduler.c ---- */

/* A block has left with Ijk_Yield, or with Ijk_InvalICache, which may stand in for it. */
void VG_(jit_notify_yield)(void);

/* True, with `*result` set, if the client request in `arg` needs no further handling. */
Bool VG_(jit_handle_request)(const UWord *arg, UWord *result);

/* How many of the blocks left in a thread's turn must wait for a later run. Less than all. */
Int VG_(jit_blocks_withheld)(Int turn);

/* ---- syswrap-generic.c ---- */

/* The range's contents are gone. Call it after telling the address space manager, and before
 * VG_(di_notify_munmap). `had_code` says whether it may have held translated code. */
void VG_(jit_notify_unmap)(Addr start, SizeT size, Bool had_code);

/* False if the guest can neither read nor run any of the range. Mapping over such a reservation
 * takes no code away, and names read ahead of time must survive it. */
Bool VG_(jit_is_in_use)(Addr start, SizeT size);

/* The address space manager is about to hear of an mprotect. Translations may be discarded here. */
void VG_(jit_before_mprotect)(Addr start, SizeT size, UInt protection);

/* VG_(jit_notify_unmap) for the top of the data segment, which stays mapped. */
void VG_(jit_notify_shrunk_brk)(Addr start, SizeT size);

/* ---- m_gdbserver/server.c ---- */

/* True if it was "v.info jit [ADDRESS]". */
Bool VG_(jit_monitor_command)(const HChar *command);
void VG_(jit_print_stats)(void);

/* ---- debuginfo.c ---- */

void VG_(jit_notify_new_DebugInfo)(const DebugInfo *di);

/* The registered name of `a` in `ep`, neither demangled nor copied; or NULL. */
const HChar *VG_(jit_raw_name)(DiEpoch ep, Addr a, PtrdiffT *offset);

/* A raw name as get_sym_name gives it out. Valid until the next name lookup. */
const HChar *VG_(jit_present_name)(const HChar *raw, Bool do_cxx_demangling, Bool do_z_demangling);

Bool VG_(jit_get_objname)(DiEpoch ep, Addr a, const HChar **objname);

/* For m_errormgr.c: whether `a` was code in anonymous memory, so that obj:[jit] matches it. */
Bool VG_(jit_was_anonymous_code)(DiEpoch ep, Addr a);

/* Whether generated code has inlined calls, and --read-inline-info=no was not given. */
Bool VG_(jit_shows_inlined_calls)(void);

/* A chain is an inlined call with those around it, and 0 is none. The first gives the chain to show
 * at an address. The others are about the innermost call of a chain that is not 0. */
UInt VG_(jit_inlined_chain)(DiEpoch ep, Addr a);
UInt VG_(jit_outer_chain)(UInt chain);
const HChar *VG_(jit_inlined_name)(UInt chain, Bool do_cxx_demangling);
Bool VG_(jit_inlined_position)(UInt chain, const HChar **filename, const HChar **dirname,
                               UInt *lineno);

/* Added there: VG_(get_filename_linenum) for the frame at a cursor, which may be NULL. */
Bool VG_(get_filename_linenum_inl)(DiEpoch ep, Addr a, const HChar **filename, UInt *lineno,
                                   const InlIPCursor *iipc);

/* As their namesakes, by the unwind data of generated code. `unwind_regs` is a D3UnwindRegs. */
Bool VG_(jit_has_CF_info)(Addr a);
Bool VG_(jit_use_CF_info)(void *unwind_regs, Addr lowest, Addr highest);

/* Added there: starts a new epoch with the same ELF objects, and gives the one that ended. */
DiEpoch VG_(end_DiEpoch)(void);

/* ---- m_translate.c, m_signals.c and m_stacktrace.c, for --jit-unwind=calls ---- */

/* Whether translations note their calls, and whether backtraces go by the notes. Under --jit=auto
 * both turn true during the run. */
extern Bool VG_(jit_tracks_calls);
extern Bool VG_(jit_walks_calls);

/* While this is true, tell of each block that is about to be translated, once it is known to be
 * executable. That may discard others. */
extern Bool VG_(jit_awaits_code);
void VG_(jit_notice_code)(Addr a);

/* Only for when calls are tracked. The block may be instrumented already. */
IRSB *VG_(jit_track_calls)(IRSB *in);

Bool VG_(jit_may_chase)(Addr start, Addr target);

/* Call it before a signal frame is built, and again after. */
void VG_(jit_notify_signal)(ThreadId tid, Bool has_frame);

typedef struct {
    Addr ip, sp, fp; /* of the current frame, as a StackTrace holds them; the rest is private */
    JrRegisters frame;
    Addr low, high;
    UInt signals;
    Bool has_used_notes;
} JitWalk;

/* Walks the guest's stack, whose last byte is `highest`. A step gives False at the end. */
void VG_(jit_start_walk)(JitWalk *walk, const UnwindStartRegs *start, Addr highest);
Bool VG_(jit_walk_on)(JitWalk *walk);

/* Whether a walk that has ended should go on by Valgrind's guesses. A stack of compiled code must
 * be the same before and after tracking begins, even below main, or tools would list it twice. */
Bool VG_(jit_walk_wants_guesses)(const JitWalk *walk);

/* Steps from generated code to its caller by the frame pointer. `registers` is a D3UnwindRegs whose
 * pc lies within the calling instruction. Sets `*is_last` if no further step can be trusted. */
Bool VG_(jit_step_by_record)(void *registers, Addr low, Addr high, Bool *is_last);

/* ---- m_stacktrace.c ---- */

void VG_(jit_notify_printed_frame)(DiEpoch ep, Addr ip);

/* ---- m_translate.c, for --jit-private-stacks=yes ---- */

extern Bool VG_(jit_has_private_stacks);

/* For a block that has been through vg_SP_update_pass. */
IRSB *VG_(jit_hide_private_stacks)(IRSB *in);

/* ---- m_translate.c, m_signals.c and scheduler.c, for --jit-check and wild jumps ---- */

/* Whether the block at `start` is to go through the second, after the tool's instrumentation. */
Bool VG_(jit_checks_block)(Addr start);
IRSB *VG_(jit_add_checks)(IRSB *in);

Bool VG_(jit_checks_allow_chase)(Addr start, Addr target);

void VG_(jit_notify_new_thread)(ThreadId tid);

/* The thread is about to enter a signal handler. */
void VG_(jit_notify_handler)(ThreadId tid);

/* Adds to the message of a fatal signal, if generated code has jumped to the faulting address. */
void VG_(jit_explain_fault)(ThreadId tid, Addr fault);

/* ---- m_execontext.c ---- */

void VG_(jit_notify_new_ExeContext)(ExeContext *ec);

/* Added there: ties `ec` to `epoch` unless it has one, so no later stack is taken for it. */
void VG_(freeze_ExeContext)(ExeContext *ec, DiEpoch epoch);

/* Added there: `visit` must neither make nor freeze contexts. */
void VG_(visit_ExeContexts)(void (*visit)(ExeContext *ec, void *opaque), void *opaque);

#endif
