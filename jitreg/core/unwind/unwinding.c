/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Walking a stack by unwind data and tracked calls; and without the latter, by frame records. */
#include "jitreg/core/unwind/calls.h"

#include "pub_core_libcbase.h"
#include "pub_core_machine.h"
#include "pub_core_stacks.h"

enum {
    UNWIND_SIGNALS_MAX = 64, /* the only steps that may lead down a stack, and so in a circle */
    UNWIND_GAP_MAX = 4096    /* the bytes above a frame record in which its caller may begin */
};

bool jr_core_step_by_info(JrRegisters *frame, Addr low, Addr high)
{
    D3UnwindRegs registers = calls_to_unwind(frame);
    if (!VG_(use_CF_info)(&registers, low, high))
        return false;
    JrRegisters caller = calls_from_unwind(&registers);
    /* Only a function that has made no call can do without a frame. */
    bool may_be_empty = !CALLS_LINK_SIZE && frame->is_exact;
    if (caller.pc <= 1 || caller.sp < frame->sp + !may_be_empty)
        return false;
    *frame = caller;
    return true;
}

static void unwind_publish(JitWalk *walk)
{
    walk->ip = walk->frame.pc - !walk->frame.is_exact;
    walk->sp = walk->frame.sp;
    walk->fp = walk->frame.fp;
}

static void unwind_set_limits(JitWalk *walk, Addr highest)
{
    walk->low = walk->frame.sp - VG_STACK_REDZONE_SZB;
    walk->high = highest < walk->frame.sp ? 0 : VG_PGROUNDUP(highest) - 1;
    /* A fibre or a signal stack may end within the red zone. */
    if (VG_PGROUNDDN(walk->low) != VG_PGROUNDDN(walk->frame.sp) &&
        !VG_(am_is_valid_for_client)(walk->low, 1, VKI_PROT_READ))
        walk->low = VG_PGROUNDDN(walk->frame.sp);
}

void VG_(jit_start_walk)(JitWalk *walk, const UnwindStartRegs *start, Addr highest)
{
    *walk = (JitWalk){.frame = calls_from_start(start)};
    unwind_set_limits(walk, highest);
    unwind_publish(walk);
}

/* The interrupted code may be on another stack. */
static bool unwind_leave_signal(JitWalk *walk)
{
    if (walk->signals == UNWIND_SIGNALS_MAX || !jr_calls_leave_signal(&jr_core_notes, &walk->frame))
        return false;
    walk->signals++;
    Addr lowest = 0;
    Addr highest = ~(Addr)0;
    VG_(stack_limits)(walk->frame.sp, &lowest, &highest);
    unwind_set_limits(walk, highest);
    return true;
}

static bool unwind_by_notes(JitWalk *walk)
{
    JrRegisters *frame = &walk->frame;
    if (jr_core_code_at(walk->ip) == CODE_PLAIN)
        return false;
    /* A function's entry in the place of a return address is how a fibre begins. */
    if (!frame->is_exact && !jr_calls_resumes(&jr_core_notes, frame->sp, frame->pc) &&
        jr_core_code_at(frame->pc) == CODE_PLAIN)
        return false;
    return jr_calls_step(&jr_core_notes, &jr_core_memory, frame, walk->high);
}

Bool VG_(jit_walk_on)(JitWalk *walk)
{
    if (walk->high == 0)
        return False;
    if (!unwind_leave_signal(walk) && !jr_core_step_by_info(&walk->frame, walk->low, walk->high) &&
        !unwind_by_notes(walk))
        return False;
    unwind_publish(walk);
    return jr_core_memory.is_code(NULL, walk->ip);
}

/* ---- Frame records alone, for architectures where Valgrind does not try them ---- */

static bool unwind_read_record(Addr at, Addr high, JrRegisters *caller)
{
    *caller = (JrRegisters){.sp = at + 16};
    return at % 8 == 0 && at < high && high - at >= 8 &&
           jr_core_memory.read(NULL, at, &caller->fp) &&
           jr_core_memory.read(NULL, at + 8, &caller->pc) &&
           jr_core_memory.is_code(NULL, caller->pc);
}

static bool unwind_leads_to(JrRegisters frame, const JrRegisters *caller, Addr low, Addr high)
{
    return jr_core_step_by_info(&frame, low, high) && frame.pc == caller->pc &&
           frame.fp == caller->fp;
}

/* A record may lie anywhere in its frame, but the caller's unwind data wants the exact stack
 * pointer. That is the one with which it agrees with the caller's own record. */
static bool unwind_find_sp(JrRegisters *frame, Addr low, Addr high)
{
    JrRegisters caller;
    if (frame->fp < frame->sp || !unwind_read_record(frame->fp, high, &caller))
        return false;
    Addr lowest = VG_ROUNDUP(frame->sp, 16);
    frame->sp = frame->fp; /* GCC's choice */
    for (Addr sp = lowest; !unwind_leads_to(*frame, &caller, low, high); sp += 16) {
        if (sp >= frame->fp || sp - lowest > UNWIND_GAP_MAX)
            return false;
        frame->sp = sp;
    }
    return true;
}

Bool VG_(jit_step_by_record)(void *registers, Addr low, Addr high, Bool *is_last)
{
    JrRegisters frame = calls_from_unwind(registers);
    if (!jr_core_enabled() || frame.fp < frame.sp || jr_core_code_at(frame.pc) != CODE_GENERATED)
        return False;
    const NSegment *segment = VG_(am_find_nsegment)(frame.pc);
    if (!segment || segment->kind == SkFileV || !unwind_read_record(frame.fp, high, &frame))
        return False;
    *is_last = jr_core_code_at(frame.pc - 1) == CODE_PLAIN && !unwind_find_sp(&frame, low, high);
    *(D3UnwindRegs *)registers = calls_to_unwind(&frame);
    return True;
}
