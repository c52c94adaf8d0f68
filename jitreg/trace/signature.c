/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/trace/signature.h"

#include "jitreg/base/bytes.h"

enum {
    FLOAT_REGISTERS = 8
};

static const char unknown_type[] = "The types are i32, i64, u32, u64, f32, f64, ptr and str.";

/* Steps over `word` and the spaces around it, if it comes next. */
static bool take(const char *text, size_t *offset, const char *word)
{
    while (text[*offset] == ' ')
        ++*offset;
    size_t at = *offset;
    for (; *word; word++, at++) {
        if (text[at] != *word)
            return false;
    }
    while (text[at] == ' ')
        at++;
    *offset = at;
    return true;
}

/* JR_TYPE_VOID if none comes next. */
static JrType take_type(const char *text, size_t *offset)
{
    static const char *const names[] = {JR_TYPE_NAMES};
    for (JrType type = JR_TYPE_VOID + 1; type < JR_COUNT(names); type++) {
        if (take(text, offset, names[type]))
            return type;
    }
    return JR_TYPE_VOID;
}

static const char *take_arguments(const char *text, size_t *offset, JrSignature *signature)
{
    if (take(text, offset, "void") || text[*offset] == '-')
        return NULL;
    do {
        _Static_assert(JR_ARGUMENTS_MAX == 32, "the message gives the limit");
        if (signature->count == JR_ARGUMENTS_MAX)
            return "A signature has at most 32 arguments.";
        JrType type = take_type(text, offset);
        if (!type)
            return unknown_type;
        signature->arguments[signature->count++] = (uint8_t)type;
    } while (take(text, offset, ","));
    return NULL;
}

const char *jr_signature_parse(const char *text, JrSignature *signature, size_t *offset)
{
    *signature = (JrSignature){0};
    *offset = 0;
    const char *problem = take_arguments(text, offset, signature);
    if (problem || !text[*offset])
        return problem;
    if (text[*offset] == '-' && !text[*offset + 1])
        return "Put the option in quotes, or the shell takes the > of -> for a redirection.";
    if (!take(text, offset, "->"))
        return "Put commas between the arguments, and -> before the result.";
    if (text[*offset] && !take(text, offset, "void")) {
        signature->result = (uint8_t)take_type(text, offset);
        if (!signature->result)
            return unknown_type;
    }
    return text[*offset] ? "Nothing may follow the result's type." : NULL;
}

JrArgumentPlace jr_signature_place(const JrSignature *signature, unsigned index,
                                   unsigned integer_registers)
{
    const unsigned most[] = {integer_registers, FLOAT_REGISTERS};
    unsigned used[JR_IN_STACK_WORD + 1] = {0};
    JrArgumentPlace place = {0};
    for (unsigned i = 0; i <= index; i++) {
        place.kind = jr_type_is_float(signature->arguments[i]) ? JR_IN_FLOAT_REGISTER
                                                               : JR_IN_INTEGER_REGISTER;
        if (used[place.kind] == most[place.kind])
            place.kind = JR_IN_STACK_WORD;
        place.number = used[place.kind]++;
    }
    return place;
}
