/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the files that track calls share. Each architecture's header defines:
 *
 *   CALLS_SP, CALLS_FP, CALLS_LR   offsets in the guest state
 *   CALLS_LINK_SIZE                the bytes that a call pushes
 *   calls_from_start(r)            Valgrind's two kinds of register set, and ours
 *   calls_from_unwind(r), calls_to_unwind(r)
 *   calls_may_chase(start)         whether a block of tracked code may go on past its first branch
 *   calls_follows_call(a)          whether a call that pushes nothing may return to `a`
 */
#ifndef JITREG_CORE_CALLS_H
#define JITREG_CORE_CALLS_H

#include "jitreg/core/glue.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_debuginfo.h"
#include "pub_tool_guest.h"

#include "jitreg/base/bytes.h"
#include "jitreg/callers/callers.h"

#if defined(VGA_amd64)
#include "jitreg/core/unwind/calls_amd64.h"
#elif defined(VGA_arm64)
#include "jitreg/core/unwind/calls_arm64.h"
#else
#error "jitreg supports amd64 and arm64 only"
#endif

/* ---- calls_code.c ---- */

/* All but plain code is tracked. Unwind data that the guest registers comes and goes, so it makes
 * no difference here. */
typedef enum {
    CODE_PLAIN = 1, /* its ELF object has unwind data for it */
    CODE_BARE,      /* in an ELF object that has none */
    CODE_GENERATED
} CodeKind;

CodeKind jr_core_code_at(Addr a);

/* The start of the row of unwind data that describes `a`; 0 unless that is plain. */
Addr jr_core_code_row(Addr a);

/* The kind of what runs when control goes to `target`, which Valgrind may redirect. */
CodeKind jr_core_code_of_target(Addr target);

/* Recent targets that were plain, each at (target / CODE_TARGET_STEP % CODE_PLAIN_TARGETS).
 * Translations look here before they call a helper. */
enum {
    CODE_TARGET_STEP = 8,
    CODE_PLAIN_TARGETS = 8192
};
extern Addr jr_core_plain_targets[CODE_PLAIN_TARGETS];

void jr_core_forget_code(void);

/* ---- calls_events.c: the notes, and the helpers that translations call ---- */

extern JrNotes jr_core_notes;
extern const JrMemory jr_core_memory;

void jr_core_on_call(Addr sp, Addr return_address, Addr fp);
void jr_core_on_return(Addr sp, Addr pc);
void jr_core_on_room(Addr sp, Addr old_sp);
void jr_core_on_room_with_link(Addr sp, Addr old_sp, Addr lr);
void jr_core_on_record(Addr address, Addr fp);
void jr_core_on_pivot(Addr old_sp, Addr sp);

/* From plain code, to a target that may not be. A forged return goes where no call would. */
void jr_core_on_plain_call(Addr target, Addr sp, Addr return_address, Addr fp);
void jr_core_on_plain_jump(Addr target, Addr sp, Addr pc, Addr fp, Addr lr);
void jr_core_on_plain_pivot(Addr target, Addr sp, Addr old_sp);
void jr_core_on_forged_return(Addr target, Addr sp, Addr fp);

/* ---- unwinding.c ---- */

/* Turns `frame` into its caller by unwind data, reading only within [low, high]. */
bool jr_core_step_by_info(JrRegisters *frame, Addr low, Addr high);

#endif
