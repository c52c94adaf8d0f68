/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The general helpers: each hands its transfer to the shadow stack. */
#include "jitreg/tool/instrument/helpers.h"

#include "jitreg/tool/clock.h"
#include "jitreg/tool/record/recorder.h"
#include "jitreg/tool/symbols/places.h"

static inline void call(Addr sp, Addr return_address, JrCodePlace place, UWord count)
{
    trace_clock.instructions += count;
    JrStack *stack = recorder.stack;
    if (jr_stack_call_is_plain(stack, sp)) {
        jr_stack_push_plain(stack, sp + ARCH_LINK_SIZE, return_address, place.function, 0);
        recorder_entered(NULL, stack, true);
    } else {
        jr_shadow_call(&recorder.shadow, recorder.flow, sp, return_address, place);
    }
}

void helper_call_known(Addr sp, Addr return_address, UWord function, UWord count)
{
    call(sp, return_address, (JrCodePlace){(uint32_t)function, JR_AT_ENTRY, false}, count);
}

void helper_call(Addr sp, Addr return_address, Addr target, UWord count)
{
    call(sp, return_address, places_find(target), count);
}

void helper_ret(Addr sp, Addr target, UWord count)
{
    trace_clock.instructions += count;
    JrStack *stack = recorder.stack;
    recorder.transfer = (Transfer){sp, target};
    if (jr_stack_return_is_plain(stack, sp, target)) {
        recorder_leaving(NULL, stack);
        stack->top--;
    } else {
        jr_shadow_return(&recorder.shadow, recorder.flow, sp, target, places_find(target));
    }
    recorder.transfer.target = 0;
}

void helper_jump(Addr sp, Addr target)
{
    JrCodePlace place = places_find(target);
    if (jr_stack_jump_is_plain(recorder.stack, sp, place))
        return;
    recorder.transfer = (Transfer){sp, target};
    jr_shadow_jump(&recorder.shadow, recorder.flow, sp, target, place);
    recorder.transfer.target = 0;
}

void helper_run_on(Addr sp, Addr target)
{
    recorder.is_in_mid_block = True;
    helper_jump(sp, target);
    recorder.is_in_mid_block = False;
}

void helper_pivot(Addr old_sp, Addr new_sp)
{
    jr_shadow_pivot(recorder.flow, old_sp, new_sp);
}

void helper_shift(Addr old_sp)
{
    jr_shadow_shift(recorder.flow, old_sp);
}

const Helpers general_helpers = {helper_call_known, helper_call, helper_ret, helper_jump, NULL};
