/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Walking a stack by unwind data and tracked calls; and without the latter, by frame records. */
#include "jitreg/core/unwind/walk.h"

#include "pub_core_vki.h"

#include "pub_core_libcbase.h"
#include "pub_core_machine.h"
#include "pub_core_stacks.h"
#include "pub_core_threadstate.h"

#include "jitreg/core/names/channel.h"
#include "jitreg/core/pub_core_jit.h"
#include "jitreg/core/unwind/arch.h"
#include "jitreg/core/unwind/code_kinds.h"
#include "jitreg/core/unwind/step.h"
#include "jitreg/core/unwind/tracked.h"

enum {
    WALK_SIGNALS_MAX = 64, /* the only steps that may lead down a stack, and so in a circle */
    WALK_GAP_MAX = 4096    /* the bytes above a frame record in which its caller may begin */
};

static bool walk_began_late;

static void walk_publish(JitWalk *walk)
{
    walk->ip = walk->frame.pc - !walk->frame.is_exact;
    walk->sp = walk->frame.sp;
    walk->fp = walk->frame.fp;
}

static void walk_set_limits(JitWalk *walk, Addr highest)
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
    *walk = (JitWalk){.frame = jr_arch_from_start(start)};
    walk_set_limits(walk, highest);
    walk_publish(walk);
}

/* The interrupted code may be on another stack. */
static bool walk_leave_signal(JitWalk *walk)
{
    if (walk->signals == WALK_SIGNALS_MAX ||
        !jr_calls_leave_signal(&jr_tracked_notes, &walk->frame))
        return false;
    walk->signals++;
    Addr lowest = 0;
    Addr highest = ~(Addr)0;
    VG_(stack_limits)(walk->frame.sp, &lowest, &highest);
    walk_set_limits(walk, highest);
    return true;
}

static bool walk_by_notes(JitWalk *walk)
{
    JrRegisters *frame = &walk->frame;
    if (jr_code_kind_at(walk->ip) == JR_CODE_PLAIN)
        return false;
    /* A function's entry in the place of a return address is how a fibre begins. */
    if (!frame->is_exact && !jr_calls_resumes(&jr_tracked_notes, frame->sp, frame->pc) &&
        jr_code_kind_at(frame->pc) == JR_CODE_PLAIN)
        return false;
    walk->has_used_notes = True;
    return jr_calls_step(&jr_tracked_notes, &jr_step_memory, frame, walk->high);
}

Bool VG_(jit_walk_on)(JitWalk *walk)
{
    if (walk->high == 0)
        return False;
    if (!walk_leave_signal(walk) && !jr_step_by_info(&walk->frame, walk->low, walk->high) &&
        !walk_by_notes(walk))
        return False;
    walk_publish(walk);
    return jr_step_memory.is_code(NULL, walk->ip);
}

Bool VG_(jit_walk_wants_guesses)(const JitWalk *walk)
{
    return walk_began_late && !walk->has_used_notes && walk->high != 0 &&
           jr_code_kind_at(walk->ip) == JR_CODE_PLAIN;
}

/* ---- Frame records alone, for architectures where Valgrind does not try them ---- */

static bool walk_read_record(Addr at, Addr high, JrRegisters *caller)
{
    *caller = (JrRegisters){.sp = at + 16};
    return at % 8 == 0 && at < high && high - at >= 8 &&
           jr_step_memory.read(NULL, at, &caller->fp) &&
           jr_step_memory.read(NULL, at + 8, &caller->pc) &&
           jr_step_memory.is_code(NULL, caller->pc);
}

static bool walk_leads_to(JrRegisters frame, const JrRegisters *caller, Addr low, Addr high)
{
    return jr_step_by_info(&frame, low, high) && frame.pc == caller->pc && frame.fp == caller->fp;
}

/* A record may lie anywhere in its frame, but the caller's unwind data wants the exact stack
 * pointer. That is the one with which it agrees with the caller's own record. */
static bool walk_find_sp(JrRegisters *frame, Addr low, Addr high)
{
    JrRegisters caller;
    if (frame->fp < frame->sp || !walk_read_record(frame->fp, high, &caller))
        return false;
    Addr lowest = VG_ROUNDUP(frame->sp, 16);
    frame->sp = frame->fp; /* GCC's choice */
    for (Addr sp = lowest; !walk_leads_to(*frame, &caller, low, high); sp += 16) {
        if (sp >= frame->fp || sp - lowest > WALK_GAP_MAX)
            return false;
        frame->sp = sp;
    }
    return true;
}

Bool VG_(jit_step_by_record)(void *registers, Addr low, Addr high, Bool *is_last)
{
    JrRegisters frame = jr_arch_from_unwind(registers);
    if (!jr_channels_are_on() || frame.fp < frame.sp ||
        jr_code_kind_at(frame.pc) != JR_CODE_GENERATED)
        return False;
    const NSegment *segment = VG_(am_find_nsegment)(frame.pc);
    if (!segment || segment->kind == SkFileV || !walk_read_record(frame.fp, high, &frame))
        return False;
    *is_last = jr_code_kind_at(frame.pc - 1) == JR_CODE_PLAIN && !walk_find_sp(&frame, low, high);
    *(D3UnwindRegs *)registers = jr_arch_to_unwind(&frame);
    return True;
}

/* ---- Calls that were made before tracking began ---- */

/* Whether `frame`, which is running, has taken no stack yet. If so, gives its caller. */
static bool walk_was_just_called(const JrRegisters *frame, JrRegisters *caller)
{
    *caller = (JrRegisters){.pc = frame->lr, .sp = frame->sp + JR_LINK_SIZE, .fp = frame->fp};
    /* A link register may be left over, except in generated code, which is only about to run. */
    bool has_link = JR_LINK_SIZE ? jr_step_memory.read(NULL, frame->sp, &caller->pc)
                                 : jr_code_kind_at(frame->pc) == JR_CODE_GENERATED;
    return has_link && jr_step_memory.is_code(NULL, caller->pc) &&
           jr_arch_is_after_call(caller->pc);
}

static bool walk_find_caller(const JitWalk *walk, JrRegisters *caller)
{
    const JrRegisters *frame = &walk->frame;
    if (frame->is_exact && walk_was_just_called(frame, caller))
        return true;
    if (jr_code_kind_at(walk->ip) == JR_CODE_GENERATED || frame->fp < frame->sp ||
        !walk_read_record(frame->fp, walk->high, caller))
        return false;
    if (jr_code_kind_at(caller->pc - 1) != JR_CODE_PLAIN)
        return true;
    return jr_arch_is_after_call(caller->pc) &&
           (JR_LINK_SIZE || walk_find_sp(caller, walk->low, walk->high));
}

void jr_walk_note_open_calls(ThreadId tid)
{
    walk_began_late = true;
    UnwindStartRegs start = {0};
    VG_(get_UnwindStartRegs)(&start, tid);
    Addr lowest = 0;
    Addr highest = VG_(threads)[tid].client_stack_highest_byte;
    VG_(stack_limits)((Addr)start.r_sp, &lowest, &highest);
    JitWalk walk;
    VG_(jit_start_walk)(&walk, &start, highest);
    for (; walk.sp < walk.high && jr_step_memory.is_code(NULL, walk.ip); walk_publish(&walk)) {
        if (walk_leave_signal(&walk) || jr_step_by_info(&walk.frame, walk.low, walk.high))
            continue;
        if (jr_code_kind_at(walk.ip) == JR_CODE_PLAIN)
            return;
        JrRegisters caller;
        bool is_known = walk_find_caller(&walk, &caller);
        /* With a link register, the note of the frame's callee lies at its stack pointer. */
        JrRegisters from = walk.frame;
        if (!JR_LINK_SIZE && !from.is_exact)
            from.sp += sizeof(Addr);
        jr_calls_jumped(&jr_tracked_notes, &jr_step_memory, &from, is_known ? &caller : NULL,
                        false);
        if (!is_known)
            return;
        walk.frame = caller;
    }
}
