/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process's notes on calls, and the events that write them. */
#include "jitreg/core/unwind/tracked.h"

#include "pub_core_libcbase.h"
#include "pub_core_machine.h"

#include "jitreg/core/host/heap.h"
#include "jitreg/core/names/events.h"
#include "jitreg/core/pub_core_jit.h"
#include "jitreg/core/unwind/arch.h"
#include "jitreg/core/unwind/code_kinds.h"
#include "jitreg/core/unwind/step.h"

Bool VG_(jit_tracks_calls);
Bool VG_(jit_awaits_code);

JrNotes jr_tracked_notes = {.allocator = &jr_core_allocator, .link_size = JR_LINK_SIZE};

/* Apart, so that the quick path needs no frame. */
static __attribute__((noinline)) void tracked_put_call(Addr slot, Addr return_address, Addr fp)
{
    jr_notes_put(&jr_tracked_notes, &(JrNote){JR_NOTE_CALL, slot, return_address, fp, NULL});
}

void jr_tracked_call(Addr sp, Addr return_address, Addr fp)
{
    if (!jr_notes_quick_call(&jr_tracked_notes, sp, return_address, fp))
        tracked_put_call(sp, return_address, fp);
}

void jr_tracked_return(Addr sp, Addr pc)
{
    jr_calls_returned(&jr_tracked_notes, sp, pc);
}

void jr_tracked_room(Addr sp, Addr old_sp)
{
    if (jr_notes_quick_wipe(&jr_tracked_notes, sp, old_sp))
        return;
    if (old_sp - sp <= JR_CALLS_FRAME_MAX)
        jr_notes_wipe(&jr_tracked_notes, sp, old_sp);
    else
        jr_calls_pivoted(&jr_tracked_notes, old_sp, sp);
}

void jr_tracked_room_with_link(Addr sp, Addr old_sp, Addr lr)
{
    jr_calls_settle(&jr_tracked_notes, old_sp, lr);
    jr_tracked_room(sp, old_sp);
}

static __attribute__((noinline)) void tracked_put_record(Addr address, Addr fp)
{
    uint64_t return_address = 0;
    if (jr_step_memory.read(NULL, address + 8, &return_address))
        jr_calls_recorded(&jr_tracked_notes, address, fp, return_address);
}

void jr_tracked_record(Addr address, Addr fp)
{
    /* The guest has just written the lower word, so its page can be read. */
    if (address % VKI_PAGE_SIZE > VKI_PAGE_SIZE - 16) {
        tracked_put_record(address, fp);
        return;
    }
    Addr return_address = jr_load64((const void *)(address + 8));
    if (!jr_notes_quick_has(&jr_tracked_notes, address + 8, return_address, fp))
        jr_calls_recorded(&jr_tracked_notes, address, fp, return_address);
}

void jr_tracked_pivot(Addr old_sp, Addr sp)
{
    jr_calls_pivoted(&jr_tracked_notes, old_sp, sp);
}

void jr_tracked_plain_call(Addr target, Addr sp, Addr return_address, Addr fp)
{
    if (jr_code_kind_of_target(target) != JR_CODE_PLAIN)
        jr_tracked_call(sp, return_address, fp);
}

void jr_tracked_plain_jump(Addr target, Addr sp, Addr pc, Addr fp, Addr lr)
{
    JrCodeKind kind = jr_code_kind_of_target(target);
    if (kind == JR_CODE_PLAIN || jr_calls_resumes(&jr_tracked_notes, sp, target))
        return;
    const NSegment *stack = VG_(am_find_nsegment)(sp);
    JrRegisters from = {pc, sp, fp, lr, true};
    JrRegisters caller = from;
    bool is_known = false;
    if (stack && stack->hasR) {
        Addr low = VG_MAX(sp - VG_STACK_REDZONE_SZB, stack->start);
        is_known = jr_step_by_info(&caller, low, stack->end);
    }
    /* Within an object, the jump is most likely within a function too. */
    jr_calls_jumped(&jr_tracked_notes, &jr_step_memory, &from, is_known ? &caller : NULL,
                    kind == JR_CODE_GENERATED);
}

void jr_tracked_plain_pivot(Addr target, Addr sp, Addr old_sp)
{
    if (jr_code_kind_of_target(target) != JR_CODE_PLAIN)
        jr_calls_pivoted(&jr_tracked_notes, old_sp, sp);
}

/* setcontext and retpolines enter functions so, with a return address on top of the stack. */
void jr_tracked_forged_return(Addr target, Addr sp, Addr fp)
{
    if (jr_code_kind_of_target(target) == JR_CODE_PLAIN ||
        jr_calls_resumes(&jr_tracked_notes, sp, target))
        return;
    JrRegisters caller = {.sp = sp + JR_LINK_SIZE, .fp = fp};
    bool is_known =
        jr_step_memory.read(NULL, sp, &caller.pc) && jr_step_memory.is_code(NULL, caller.pc);
    jr_calls_jumped(&jr_tracked_notes, &jr_step_memory, &(JrRegisters){.sp = sp},
                    is_known ? &caller : NULL, false);
}

static JrRegisters tracked_registers(ThreadId tid)
{
    UnwindStartRegs registers = {0};
    VG_(get_UnwindStartRegs)(&registers, tid);
    return jr_arch_from_start(&registers);
}

/* Signals are noted even before calls are, as the first generated code may run in a handler. */
static bool tracked_has_notes(void)
{
    return VG_(jit_tracks_calls) || VG_(jit_awaits_code);
}

void VG_(jit_notify_signal)(ThreadId tid, Bool has_frame)
{
    static JrRegisters interrupted;
    if (!tracked_has_notes())
        return;
    if (!has_frame) {
        interrupted = tracked_registers(tid);
        return;
    }
    JrRegisters handler = tracked_registers(tid);
    JrNote note = {JR_NOTE_SIGNAL, handler.sp, handler.lr, handler.fp, &interrupted};
    if (!JR_LINK_SIZE || jr_step_memory.read(NULL, handler.sp, &note.return_address))
        jr_notes_put(&jr_tracked_notes, &note);
}

static void tracked_listen(const JrNameEvent *event)
{
    if (event->kind != JR_ON_UNMAPPING || !tracked_has_notes())
        return;
    jr_notes_drop(&jr_tracked_notes, event->start, event->end);
    if (event->had_code && VG_(jit_tracks_calls))
        jr_code_forget_kinds();
}

void jr_tracked_start(void)
{
    jr_events_listen(tracked_listen);
}
