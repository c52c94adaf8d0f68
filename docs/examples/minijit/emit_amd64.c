/* SPDX-License-Identifier: GPL-2.0-or-later */
/* amd64 machine code. The value at hand is in rax. */
#include "emit.h"

#define EMIT(code, literal) code_append(code, literal, sizeof(literal) - 1)

static void emit_int32(Code *code, int32_t value)
{
    code_append(code, &value, sizeof value);
}

void emit_prologue(Code *code)
{
    EMIT(code, "\x55\x48\x89\xe5"); /* push rbp; mov rbp, rsp */
}

void emit_return(Code *code)
{
    EMIT(code, "\x5d\xc3"); /* pop rbp; ret */
}

void emit_constant(Code *code, int64_t value)
{
    EMIT(code, "\x48\xb8"); /* mov rax, value */
    code_append(code, &value, sizeof value);
}

void emit_push(Code *code)
{
    EMIT(code, "\x50"); /* push rax */
}

void emit_argument(Code *code, int from_last)
{
    EMIT(code, "\x48\x8b\x85"); /* mov rax, [rbp + offset] */
    emit_int32(code, 16 + 8 * from_last);
}

void emit_pending(Code *code, int from_last)
{
    EMIT(code, "\x48\x8b\x84\x24"); /* mov rax, [rsp + offset] */
    emit_int32(code, 8 * from_last);
}

void emit_drop(Code *code, int values)
{
    EMIT(code, "\x48\x81\xc4"); /* add rsp, size */
    emit_int32(code, 8 * values);
}

void emit_element(Code *code, const int64_t *array)
{
    EMIT(code, "\x48\x89\xc1"); /* mov rcx, rax */
    emit_constant(code, (intptr_t)array);
    EMIT(code, "\x48\x8b\x04\xc8"); /* mov rax, [rax + 8 * rcx] */
}

void emit_operation(Code *code, int operation)
{
    EMIT(code, "\x48\x89\xc1\x58"); /* mov rcx, rax; pop rax */
    switch (operation) {
    case '+':
        EMIT(code, "\x48\x01\xc8"); /* add rax, rcx */
        break;
    case '-':
        EMIT(code, "\x48\x29\xc8"); /* sub rax, rcx */
        break;
    case '*':
        if (code->bug == BUG_CLOBBER)
            EMIT(code, "\x48\x89\xcb\x48\x0f\xaf\xc3"); /* mov rbx, rcx; imul rax, rbx */
        else
            EMIT(code, "\x48\x0f\xaf\xc1"); /* imul rax, rcx */
        break;
    default:
        EMIT(code, "\x48\x39\xc8\x0f\x9c\xc0\x0f\xb6\xc0"); /* cmp rax, rcx; setl; movzx */
    }
}

void emit_call(Code *code, size_t target)
{
    EMIT(code, "\xe8"); /* call target */
    emit_int32(code, (int32_t)(target - (code->size + 4)));
}

void emit_c_call(Code *code, int64_t (*function)(int64_t), int pending)
{
    EMIT(code, "\x48\x89\xc7\x48\x83\xe4\xf0"); /* mov rdi, rax; and rsp, -16 */
    if (code->bug == BUG_MISALIGN)
        emit_push(code);
    emit_constant(code, (intptr_t)function);
    EMIT(code, "\xff\xd0\x48\x8d\xa5"); /* call rax; lea rsp, [rbp + offset] */
    emit_int32(code, -8 * pending);
}

void emit_jump_to(Code *code, uintptr_t address)
{
    EMIT(code, "\x48\xb9"); /* mov rcx, address */
    code_append(code, &address, sizeof address);
    EMIT(code, "\xff\xe1"); /* jmp rcx */
}

size_t emit_jump(Code *code)
{
    EMIT(code, "\xe9\0\0\0\0"); /* jmp */
    return code->size;
}

size_t emit_jump_if_zero(Code *code)
{
    EMIT(code, "\x48\x85\xc0\x0f\x84\0\0\0\0"); /* test rax, rax; jz */
    return code->size;
}

void emit_landing(Code *code, size_t jump)
{
    int32_t distance = (int32_t)(code->size - jump);

    code_write(code, jump - sizeof distance, &distance, sizeof distance);
}
