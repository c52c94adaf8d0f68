/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A one-pass compiler for a small language of 64-bit integers:
 *
 *     program    = { "fn" NAME "(" [ NAME { "," NAME } ] ")" "=" expression }
 *     expression = "if" expression "then" expression "else" expression | sum { "<" sum }
 *     sum        = product { ( "+" | "-" ) product }
 *     product    = term { "*" term }
 *     term       = NUMBER | NAME | NAME "(" [ expression { "," expression } ] ")"
 *                | "data" "[" expression "]" | "(" expression ")"
 *
 * A function may call itself and those above it. "#" starts a comment. */
#ifndef MINIJIT_COMPILE_H
#define MINIJIT_COMPILE_H

#include "emit.h"

enum {
    MAX_NAME = 64,
    MAX_PARAMETERS = 16,
    MAX_FUNCTIONS = 256,
    MAX_LINES = 1 << 16,
    MAX_NESTING = 200
};

typedef struct {
    char name[MAX_NAME];
    int parameters;
    size_t start, end; /* Offsets into the code; `end` is exclusive. */
} Function;

/* The code from `start` to the next Line's came from this line of the source. */
typedef struct {
    size_t start;
    int number;
} Line;

typedef struct {
    Code code;
    const int64_t *data; /* What the language calls data[]. No index is checked. */
    Function functions[MAX_FUNCTIONS];
    int function_count;
    Line lines[MAX_LINES];
    int line_count;
} Program;

/* Adds the functions of `source` to `program`. On an error, prints FILE:LINE and exits. */
void compile(Program *program, const char *file, const char *source);

#endif
