/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From DWARF's registers and expressions to formulas. */
#include "jitreg/debuginfo/dwarf/formula.h"

enum {
    JR_OP_DEREF = 0x06,
    JR_OP_CONST1U = 0x08,
    JR_OP_CONST1S = 0x09,
    JR_OP_CONSTU = 0x10,
    JR_OP_CONSTS = 0x11,
    JR_OP_MINUS = 0x1c,
    JR_OP_PLUS = 0x22,
    JR_OP_PLUS_UCONST = 0x23,
    JR_OP_LIT0 = 0x30,
    JR_OP_BREG0 = 0x70,
    JR_OP_FAMILY_SIZE = 32,
    JR_OP_NOP = 0x96
};

static const JrFormula formula_unknown = {.base = JR_BASE_UNKNOWN};

JrBase jr_formula_base(JrMachine machine, uint64_t dwarf_register)
{
    bool is_amd64 = machine == JR_MACHINE_AMD64;
    if (dwarf_register == (is_amd64 ? 7 : 31))
        return JR_BASE_SP;
    if (dwarf_register == (is_amd64 ? 6 : 29))
        return JR_BASE_FP;
    return !is_amd64 && dwarf_register == 30 ? JR_BASE_LR : JR_BASE_UNKNOWN;
}

JrFormula jr_formula(JrBase base, int64_t offset)
{
    if (offset < INT32_MIN || offset > INT32_MAX)
        return formula_unknown;
    return (JrFormula){.base = (uint16_t)base, .offset = (int32_t)offset};
}

JrFormula jr_formula_load(JrFormula address)
{
    if (address.loads)
        return formula_unknown;
    address.loads = true;
    return address;
}

static JrFormula formula_add(JrFormula formula, uint64_t amount)
{
    int32_t *term = formula.loads ? &formula.addend : &formula.offset;
    return __builtin_add_overflow(*term, (int64_t)amount, term) ? formula_unknown : formula;
}

static bool formula_read_constant(JrCursor *expression, uint8_t op, uint64_t *constant)
{
    if (op >= JR_OP_LIT0 && op < JR_OP_LIT0 + JR_OP_FAMILY_SIZE)
        *constant = op - JR_OP_LIT0;
    else if (op == JR_OP_CONST1U)
        *constant = jr_read_u8(expression);
    else if (op == JR_OP_CONST1S)
        *constant = (uint64_t)(int8_t)jr_read_u8(expression);
    else if (op == JR_OP_CONSTU)
        *constant = jr_read_varint(expression);
    else if (op == JR_OP_CONSTS)
        *constant = (uint64_t)jr_read_signed_varint(expression);
    else
        return false;
    return true;
}

JrFormula jr_formula_of_expression(JrMachine machine, JrCursor expression, JrBase pushed)
{
    JrFormula top = jr_formula(pushed, 0);
    while (jr_cursor_left(&expression)) {
        uint8_t op = jr_read_u8(&expression);
        uint64_t constant = 0;
        if (op >= JR_OP_BREG0 && op < JR_OP_BREG0 + JR_OP_FAMILY_SIZE) {
            top = jr_formula(jr_formula_base(machine, op - JR_OP_BREG0),
                             jr_read_signed_varint(&expression));
        } else if (op == JR_OP_DEREF) {
            top = jr_formula_load(top);
        } else if (op == JR_OP_PLUS_UCONST) {
            top = formula_add(top, jr_read_varint(&expression));
        } else if (formula_read_constant(&expression, op, &constant)) {
            op = jr_read_u8(&expression);
            if (op != JR_OP_PLUS && op != JR_OP_MINUS)
                return formula_unknown;
            top = formula_add(top, op == JR_OP_PLUS ? constant : -constant);
        } else if (op != JR_OP_NOP) {
            return formula_unknown;
        }
    }
    return expression.failed ? formula_unknown : top;
}
