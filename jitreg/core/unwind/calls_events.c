/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process's notes on calls, and the events that write them. */
#include "jitreg/core/unwind/calls.h"

#include "pub_core_libcbase.h"
#include "pub_core_machine.h"

static bool events_read(void *context, uint64_t address, uint64_t *word)
{
    (void)context;
    const NSegment *segment = VG_(am_find_nsegment)(address);
    if (!segment || segment->kind != SkAnonC || !segment->hasR || segment->end - address < 7)
        return jr_core_read_guest(word, address, sizeof *word);
    *word = jr_load64((const void *)address);
    return true;
}

static bool events_is_code(void *context, uint64_t address)
{
    (void)context;
    const NSegment *segment = VG_(am_find_nsegment)(address);
    return segment && segment->hasX;
}

JrNotes jr_core_notes = {.allocator = &jr_core_allocator, .link_size = CALLS_LINK_SIZE};
const JrMemory jr_core_memory = {events_read, events_is_code, NULL};

/* Apart, so that the quick path needs no frame. */
static __attribute__((noinline)) void events_put_call(Addr slot, Addr return_address, Addr fp)
{
    jr_notes_put(&jr_core_notes, &(JrNote){JR_NOTE_CALL, slot, return_address, fp, NULL});
}

void jr_core_on_call(Addr sp, Addr return_address, Addr fp)
{
    if (!jr_notes_quick_call(&jr_core_notes, sp, return_address, fp))
        events_put_call(sp, return_address, fp);
}

void jr_core_on_return(Addr sp, Addr pc)
{
    jr_calls_returned(&jr_core_notes, sp, pc);
}

void jr_core_on_room(Addr sp, Addr old_sp)
{
    if (jr_notes_quick_wipe(&jr_core_notes, sp, old_sp))
        return;
    if (old_sp - sp <= JR_CALLS_FRAME_MAX)
        jr_notes_wipe(&jr_core_notes, sp, old_sp);
    else
        jr_calls_pivoted(&jr_core_notes, old_sp, sp);
}

void jr_core_on_room_with_link(Addr sp, Addr old_sp, Addr lr)
{
    jr_calls_settle(&jr_core_notes, old_sp, lr);
    jr_core_on_room(sp, old_sp);
}

static __attribute__((noinline)) void events_put_record(Addr address, Addr fp)
{
    uint64_t return_address = 0;
    if (events_read(NULL, address + 8, &return_address))
        jr_calls_recorded(&jr_core_notes, address, fp, return_address);
}

void jr_core_on_record(Addr address, Addr fp)
{
    /* The guest has just written the lower word, so its page can be read. */
    if (address % VKI_PAGE_SIZE > VKI_PAGE_SIZE - 16) {
        events_put_record(address, fp);
        return;
    }
    Addr return_address = jr_load64((const void *)(address + 8));
    if (!jr_notes_quick_has(&jr_core_notes, address + 8, return_address, fp))
        jr_calls_recorded(&jr_core_notes, address, fp, return_address);
}

void jr_core_on_pivot(Addr old_sp, Addr sp)
{
    jr_calls_pivoted(&jr_core_notes, old_sp, sp);
}

void jr_core_on_plain_call(Addr target, Addr sp, Addr return_address, Addr fp)
{
    if (jr_core_code_of_target(target) != CODE_PLAIN)
        jr_core_on_call(sp, return_address, fp);
}

void jr_core_on_plain_jump(Addr target, Addr sp, Addr pc, Addr fp, Addr lr)
{
    CodeKind kind = jr_core_code_of_target(target);
    if (kind == CODE_PLAIN || jr_calls_resumes(&jr_core_notes, sp, target))
        return;
    const NSegment *stack = VG_(am_find_nsegment)(sp);
    JrRegisters from = {pc, sp, fp, lr, true};
    JrRegisters caller = from;
    bool is_known = false;
    if (stack && stack->hasR) {
        Addr low = VG_MAX(sp - VG_STACK_REDZONE_SZB, stack->start);
        is_known = jr_core_step_by_info(&caller, low, stack->end);
    }
    /* Within an object, the jump is most likely within a function too. */
    jr_calls_jumped(&jr_core_notes, &jr_core_memory, &from, is_known ? &caller : NULL,
                    kind == CODE_GENERATED);
}

void jr_core_on_plain_pivot(Addr target, Addr sp, Addr old_sp)
{
    if (jr_core_code_of_target(target) != CODE_PLAIN)
        jr_calls_pivoted(&jr_core_notes, old_sp, sp);
}

/* setcontext and retpolines enter functions so, with a return address on top of the stack. */
void jr_core_on_forged_return(Addr target, Addr sp, Addr fp)
{
    if (jr_core_code_of_target(target) == CODE_PLAIN ||
        jr_calls_resumes(&jr_core_notes, sp, target))
        return;
    JrRegisters caller = {.sp = sp + CALLS_LINK_SIZE, .fp = fp};
    bool is_known = events_read(NULL, sp, &caller.pc) && events_is_code(NULL, caller.pc);
    jr_calls_jumped(&jr_core_notes, &jr_core_memory, &(JrRegisters){.sp = sp},
                    is_known ? &caller : NULL, false);
}

static JrRegisters events_registers(ThreadId tid)
{
    UnwindStartRegs registers = {0};
    VG_(get_UnwindStartRegs)(&registers, tid);
    return calls_from_start(&registers);
}

void VG_(jit_notify_signal)(ThreadId tid, Bool has_frame)
{
    static JrRegisters interrupted;
    if (!VG_(jit_tracks_calls))
        return;
    if (!has_frame) {
        interrupted = events_registers(tid);
        return;
    }
    JrRegisters handler = events_registers(tid);
    JrNote note = {JR_NOTE_SIGNAL, handler.sp, handler.lr, handler.fp, &interrupted};
    if (!CALLS_LINK_SIZE || events_read(NULL, handler.sp, &note.return_address))
        jr_notes_put(&jr_core_notes, &note);
}

void jr_core_calls_unmap(Addr start, Addr end, bool had_code)
{
    if (!VG_(jit_tracks_calls))
        return;
    jr_notes_drop(&jr_core_notes, start, end);
    if (had_code)
        jr_core_forget_code();
}
