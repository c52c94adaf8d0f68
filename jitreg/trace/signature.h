/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A function's signature, as in "i32,str->f64", and where the C convention puts its arguments. */
#ifndef JITREG_TRACE_SIGNATURE_H
#define JITREG_TRACE_SIGNATURE_H

#include <stdbool.h>

#include "jitreg/trace/format.h"

typedef struct {
    uint8_t count;
    uint8_t result; /* JrType; JR_TYPE_VOID if there is none */
    uint8_t arguments[JR_ARGUMENTS_MAX];
} JrSignature;

/* Gives NULL, or a sentence that says what is wrong, and then `*offset` says where. */
const char *jr_signature_parse(const char *text, JrSignature *signature, size_t *offset);

static inline bool jr_type_is_float(uint64_t type)
{
    return type == JR_TYPE_F32 || type == JR_TYPE_F64;
}

typedef struct {
    enum {
        JR_IN_INTEGER_REGISTER,
        JR_IN_FLOAT_REGISTER,
        JR_IN_STACK_WORD,
    } kind;
    unsigned number; /* among those of its kind that hold arguments, from 0 */
} JrArgumentPlace;

/* Linux's conventions on amd64 and arm64 differ only in how many integer registers they use. */
JrArgumentPlace jr_signature_place(const JrSignature *signature, unsigned index,
                                   unsigned integer_registers);

#endif
