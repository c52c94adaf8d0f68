/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Applying an unwind rule. */
#include "jitreg/debuginfo/dwarf/rule.h"

#include "jitreg/base/bytes.h"

typedef struct {
    const JrStackMemory *stack;
    uint64_t bases[JR_BASE_CFA + 1];
} RuleFrame;

/* Leaves `*value` alone on failure. */
static bool rule_evaluate(const RuleFrame *frame, JrFormula formula, uint64_t *value)
{
    if (formula.base < JR_BASE_SP)
        return false;
    uint64_t result = frame->bases[formula.base] + (uint64_t)formula.offset;
    if (formula.loads) {
        const JrStackMemory *stack = frame->stack;
        if (result < stack->start || result >= stack->end || stack->end - result < sizeof result)
            return false;
        result = jr_load64(stack->bytes + (result - stack->start)) + (uint64_t)formula.addend;
    }
    *value = result;
    return true;
}

bool jr_rule_step(const JrUnwindRule *rule, const JrStackMemory *stack,
                  JrUnwindRegisters *registers)
{
    if (rule->pc.base == JR_BASE_UNDEFINED) {
        registers->pc = 0;
        return true;
    }
    RuleFrame frame = {
        stack,
        {[JR_BASE_SP] = registers->sp, [JR_BASE_FP] = registers->fp, [JR_BASE_LR] = registers->lr},
    };
    JrUnwindRegisters caller = *registers;
    if (!rule_evaluate(&frame, rule->cfa, &frame.bases[JR_BASE_CFA]) ||
        !rule_evaluate(&frame, rule->pc, &caller.pc) ||
        !rule_evaluate(&frame, rule->sp, &caller.sp) || caller.sp < registers->sp)
        return false;
    /* Only a leaf has a frame of no size. Above one, `pc` lies just before `lr`. */
    if (caller.sp == registers->sp &&
        (rule->pc.base != JR_BASE_LR || caller.pc == registers->pc + 1))
        return false;
    /* An epilogue may go on naming the slot that it has popped, and then `fp` is right as it is. */
    if (!rule_evaluate(&frame, rule->fp, &caller.fp) && rule->fp.base < JR_BASE_SP)
        caller.fp = 0;
    caller.lr = caller.pc;
    *registers = caller;
    return true;
}
