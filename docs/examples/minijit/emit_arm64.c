/* SPDX-License-Identifier: GPL-2.0-or-later */
/* arm64 machine code. The value at hand is in x0, and a stack slot takes 16 bytes. */
#include "emit.h"

static void emit(Code *code, uint32_t instruction)
{
    code_append(code, &instruction, sizeof instruction);
}

static uint32_t branch_distance(size_t from, size_t to)
{
    return (uint32_t)((to - from) / 4) & 0x3ffffff;
}

void emit_prologue(Code *code)
{
    emit(code, 0xa9bf7bfd); /* stp x29, x30, [sp, -16]! */
    emit(code, 0x910003fd); /* mov x29, sp */
}

void emit_return(Code *code)
{
    emit(code, 0xa8c17bfd); /* ldp x29, x30, [sp], 16 */
    emit(code, 0xd65f03c0); /* ret */
}

void emit_constant(Code *code, int64_t value)
{
    for (uint32_t part = 0; part < 4; part++) {
        uint32_t bits = (uint32_t)((uint64_t)value >> 16 * part) & 0xffff;
        if (part == 0 || bits != 0) /* movz, then movk */
            emit(code, (part == 0 ? 0xd2800000 : 0xf2800000) | part << 21 | bits << 5);
    }
}

void emit_push(Code *code)
{
    emit(code, 0xf81f0fe0); /* str x0, [sp, -16]! */
}

void emit_argument(Code *code, int from_last)
{
    emit(code, 0xf94003a0 | (uint32_t)(2 + 2 * from_last) << 10); /* ldr x0, [x29, offset] */
}

void emit_pending(Code *code, int from_last)
{
    emit(code, 0xf94003e0 | (uint32_t)(2 * from_last) << 10); /* ldr x0, [sp, offset] */
}

void emit_drop(Code *code, int values)
{
    emit(code, 0x910003ff | (uint32_t)(16 * values) << 10); /* add sp, sp, size */
}

void emit_element(Code *code, const int64_t *array)
{
    emit(code, 0xaa0003e1); /* mov x1, x0 */
    emit_constant(code, (intptr_t)array);
    emit(code, 0xf8617800); /* ldr x0, [x0, x1, lsl 3] */
}

void emit_operation(Code *code, int operation)
{
    emit(code, 0xf84107e1); /* ldr x1, [sp], 16 */
    switch (operation) {
    case '+':
        emit(code, 0x8b000020); /* add x0, x1, x0 */
        break;
    case '-':
        emit(code, 0xcb000020); /* sub x0, x1, x0 */
        break;
    case '*':
        if (code->bug == BUG_CLOBBER) {
            emit(code, 0xaa0003f3); /* mov x19, x0 */
            emit(code, 0x9b137c20); /* mul x0, x1, x19 */
        } else {
            emit(code, 0x9b007c20); /* mul x0, x1, x0 */
        }
        break;
    default:
        emit(code, 0xeb00003f); /* cmp x1, x0 */
        emit(code, 0x9a9fa7e0); /* cset x0, lt */
    }
}

void emit_call(Code *code, size_t target)
{
    emit(code, 0x94000000 | branch_distance(code->size, target)); /* bl target */
}

/* x16 = address, and the value at hand stays. */
static void emit_address(Code *code, uintptr_t address)
{
    emit(code, 0xaa0003e1); /* mov x1, x0 */
    emit_constant(code, (int64_t)address);
    emit(code, 0xaa0003f0); /* mov x16, x0 */
    emit(code, 0xaa0103e0); /* mov x0, x1 */
}

void emit_c_call(Code *code, int64_t (*function)(int64_t), int pending)
{
    (void)pending; /* Slots of 16 bytes keep the stack aligned. */
    emit_address(code, (uintptr_t)function);
    if (code->bug == BUG_MISALIGN)
        emit(code, 0xd10023ff); /* sub sp, sp, 8 */
    emit(code, 0xd63f0200);     /* blr x16 */
    if (code->bug == BUG_MISALIGN)
        emit(code, 0x910023ff); /* add sp, sp, 8 */
}

void emit_jump_to(Code *code, uintptr_t address)
{
    emit_address(code, address);
    emit(code, 0xd61f0200); /* br x16 */
}

size_t emit_jump(Code *code)
{
    emit(code, 0x14000000); /* b */
    return code->size - 4;
}

size_t emit_jump_if_zero(Code *code)
{
    emit(code, 0xb5000040); /* cbnz x0, past the jump */
    return emit_jump(code);
}

void emit_landing(Code *code, size_t jump)
{
    uint32_t instruction = 0x14000000 | branch_distance(jump, code->size);

    code_write(code, jump, &instruction, sizeof instruction);
}
