/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the compiler asks of a processor: emit_amd64.c and emit_arm64.c each provide it.
 *
 * The value at hand is in one register, and pending values and arguments are on the stack. Every
 * function keeps a frame pointer, which is what lets Valgrind unwind through it. */
#ifndef MINIJIT_EMIT_H
#define MINIJIT_EMIT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The mistakes that this JIT makes on request, to show how each is found. */
typedef enum {
    BUG_NONE,
    BUG_STALE,    /* The first function is retired while others still call it. */
    BUG_CLOBBER,  /* A multiplication uses a register that belongs to the caller. */
    BUG_MISALIGN, /* C is called with a stack that is 8 bytes off. */
    BUG_WILD,     /* The jump over an "else" takes an offset in the code for an address. */
    BUG_OPERATOR, /* A multiplication adds. */
    BUG_COUNT
} Bug;

typedef struct {
    Bug bug;
    unsigned char *bytes;
    size_t capacity;
    size_t size; /* Counts on past the capacity, so one check after emitting is enough. */
} Code;

static inline void code_write(Code *code, size_t at, const void *bytes, size_t size)
{
    if (at + size <= code->capacity)
        memcpy(code->bytes + at, bytes, size);
}

static inline void code_append(Code *code, const void *bytes, size_t size)
{
    code_write(code, code->size, bytes, size);
    code->size += size;
}

void emit_prologue(Code *code);
void emit_return(Code *code);
void emit_constant(Code *code, int64_t value);
void emit_push(Code *code);

/* Loads an argument; 0 is the one pushed last. */
void emit_argument(Code *code, int from_last);

/* Loads a pending value; 0 is the one pushed last. */
void emit_pending(Code *code, int from_last);
void emit_drop(Code *code, int values);

/* value = array[value] */
void emit_element(Code *code, const int64_t *array);

/* value = popped OPERATION value, for '+', '-', '*' and '<'. */
void emit_operation(Code *code, int operation);

/* Calls the function at offset `target`. */
void emit_call(Code *code, size_t target);

/* value = function(value), by the C convention, with so many values on the stack. */
void emit_c_call(Code *code, int64_t (*function)(int64_t), int pending);

void emit_jump_to(Code *code, uintptr_t address);

/* Forward jumps. Each returns what emit_landing needs to aim it at the next instruction. */
size_t emit_jump(Code *code);
size_t emit_jump_if_zero(Code *code);
void emit_landing(Code *code, size_t jump);

#endif
