/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A one-pass compiler for a small language of 64-bit integers:
 *
 *     program    = { [ "inline" ] "fn" NAME "(" [ NAME { "," NAME } ] ")" "=" expression }
 *     expression = "if" expression "then" expression "else" expression | sum { "<" sum }
 *     sum        = product { ( "+" | "-" ) product }
 *     product    = term { "*" term }
 *     term       = NUMBER | NAME | NAME "(" [ expression { "," expression } ] ")"
 *                | "data" "[" expression "]" | "abs" "(" expression ")" | "(" expression ")"
 *
 * A function may call itself and those above it. The body of an "inline" function is compiled
 * again in place of each call from another. "abs" is a call into C. "#" starts a comment. */
#ifndef MINIJIT_COMPILE_H
#define MINIJIT_COMPILE_H

#include "emit.h"

enum {
    MAX_NAME = 64,
    MAX_PARAMETERS = 16,
    MAX_FUNCTIONS = 256,
    MAX_LINES = 1 << 16,
    MAX_INLINED = 4096,
    MAX_PENDING = 2000,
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

/* This code is the body of `callee`, in place of a call on this line. */
typedef struct {
    size_t start, end;
    const Function *callee;
    int line;
} Inlined;

typedef struct {
    Code code;
    const int64_t *data; /* What the language calls data[]. No index is checked. */
    Function functions[MAX_FUNCTIONS];
    int function_count;
    Line lines[MAX_LINES];
    int line_count;
    Inlined inlined[MAX_INLINED]; /* Each comes before those within it. */
    int inlined_count;
} Program;

/* Adds the functions of `source` to `program`. On an error, prints FILE:LINE and exits. */
void compile(Program *program, const char *file, const char *source);

#endif
