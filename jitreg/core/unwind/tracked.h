/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process's notes on tracked calls, and the helpers by which translations write them.
 *
 * No helper fails, whatever its arguments, and none writes to the guest. Calls and small frames
 * take a few instructions; room is paid for by its size. `sp` and `fp` are the guest's registers
 * just after the event. Signals come through VG_(jit_notify_signal). */
#ifndef JITREG_CORE_UNWIND_TRACKED_H
#define JITREG_CORE_UNWIND_TRACKED_H

#include "pub_core_basics.h"

#include "jitreg/callers/notes.h"

/* For walking a stack. Only this module changes them, once tracking has begun. */
extern JrNotes jr_tracked_notes;

/* From now on, unmapping a range forgets the calls tracked on stacks in it. Call it once. */
void jr_tracked_start(void);

/* ---- In tracked code ---- */

void jr_tracked_call(Addr sp, Addr return_address, Addr fp);

/* Control has come to `pc`, just after a call that pushed nothing. */
void jr_tracked_return(Addr sp, Addr pc);

/* The stack pointer has fallen. The second is for processors with a link register. */
void jr_tracked_room(Addr sp, Addr old_sp);
void jr_tracked_room_with_link(Addr sp, Addr old_sp, Addr lr);

/* A frame record has just been written at `address`, with `fp` as the caller's frame pointer. */
void jr_tracked_record(Addr address, Addr fp);

/* The stack pointer was loaded from elsewhere. */
void jr_tracked_pivot(Addr old_sp, Addr sp);

/* ---- From plain code. These do nothing if `target` is plain too. ---- */

void jr_tracked_plain_call(Addr target, Addr sp, Addr return_address, Addr fp);

/* `pc` is the jump's own address. This one costs a step by unwind data. */
void jr_tracked_plain_jump(Addr target, Addr sp, Addr pc, Addr fp, Addr lr);
void jr_tracked_plain_pivot(Addr target, Addr sp, Addr old_sp);

/* A return to where no call would. */
void jr_tracked_forged_return(Addr target, Addr sp, Addr fp);

#endif
