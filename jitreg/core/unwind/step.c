/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One step from a frame to its caller by unwind data, and reading the stack without faults. */
#include "jitreg/core/unwind/step.h"

#include "jitreg/core/host/guest.h"
#include "jitreg/core/unwind/arch.h"

static bool step_read(void *context, uint64_t address, uint64_t *word)
{
    (void)context;
    const NSegment *segment = VG_(am_find_nsegment)(address);
    if (!segment || segment->kind != SkAnonC || !segment->hasR || segment->end - address < 7)
        return jr_core_read_guest(word, address, sizeof *word);
    *word = jr_load64((const void *)(Addr)address);
    return true;
}

static bool step_is_code(void *context, uint64_t address)
{
    (void)context;
    const NSegment *segment = VG_(am_find_nsegment)(address);
    return segment && segment->hasX;
}

const JrMemory jr_step_memory = {step_read, step_is_code, NULL};

bool jr_step_by_info(JrRegisters *frame, Addr low, Addr high)
{
    D3UnwindRegs registers = jr_arch_to_unwind(frame);
    if (!VG_(use_CF_info)(&registers, low, high))
        return false;
    JrRegisters caller = jr_arch_from_unwind(&registers);
    /* Only a function that has made no call can do without a frame. */
    bool may_be_empty = !JR_LINK_SIZE && frame->is_exact;
    if (caller.pc <= 1 || caller.sp < frame->sp + !may_be_empty)
        return false;
    *frame = caller;
    return true;
}
