/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Recursive descent that emits code as it parses. */
#include "compile.h"

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Parser {
    Program *program;
    Code *code;
    const char *file, *rest;
    int line, nesting;
    char token[MAX_NAME]; /* Empty at the end of the source. */
    char parameters[MAX_PARAMETERS][MAX_NAME];
    int parameter_count;
    int function;  /* The one whose body is being read. */
    int pending;   /* Values that the code has pushed at this point. */
    int arguments; /* In an inlined body, how many of them end with its arguments; else -1. */
    struct Parser *bodies; /* For each inline function, the parser at the start of its body. */
} Parser;

static _Noreturn void fail(const Parser *p, const char *problem, const char *subject)
{
    fprintf(stderr, "%s:%d: %s '%s'\n", p->file, p->line, problem, subject);
    exit(EXIT_FAILURE);
}

static void begin_line(Parser *p, int number)
{
    if (p->program->line_count == MAX_LINES)
        fail(p, "too many lines at", p->token);
    p->program->lines[p->program->line_count++] = (Line){p->code->size, number};
}

/* Code is charged to the line of the last token that was taken. */
static void advance(Parser *p)
{
    const Program *program = p->program;
    size_t length = 0;

    if (program->line_count == 0 || program->lines[program->line_count - 1].number != p->line)
        begin_line(p, p->line);
    while (*p->rest == '#' || isspace((unsigned char)*p->rest)) {
        p->line += *p->rest == '\n';
        p->rest += *p->rest == '#' ? strcspn(p->rest, "\n") : 1;
    }
    while (isalnum((unsigned char)p->rest[length]) || p->rest[length] == '_')
        length++;
    if (length == 0 && *p->rest)
        length = 1;
    snprintf(p->token, sizeof p->token, "%.*s", (int)length, p->rest);
    if (length >= sizeof p->token)
        fail(p, "too long a word:", p->token);
    p->rest += length;
}

static bool take(Parser *p, const char *token)
{
    if (strcmp(p->token, token) != 0)
        return false;
    advance(p);
    return true;
}

static void expect(Parser *p, const char *token)
{
    if (!take(p, token))
        fail(p, "expected", token);
}

static void take_name(Parser *p, char name[MAX_NAME])
{
    if (!isalpha((unsigned char)p->token[0]))
        fail(p, "expected a name, not", p->token);
    memcpy(name, p->token, MAX_NAME);
    advance(p);
}

static void push(Parser *p)
{
    if (++p->pending > MAX_PENDING)
        fail(p, "too many pending values at", p->token);
    emit_push(p->code);
}

static void expression(Parser *p);

static void number(Parser *p)
{
    char *end;

    errno = 0;
    emit_constant(p->code, strtoll(p->token, &end, 10));
    if (*end || errno)
        fail(p, "bad number", p->token);
    advance(p);
}

static void parameter(Parser *p, const char *name)
{
    for (int i = 0; i < p->parameter_count; i++) {
        if (strcmp(p->parameters[i], name) == 0) {
            int from_last = p->parameter_count - 1 - i;
            if (p->arguments < 0)
                emit_argument(p->code, from_last);
            else
                emit_pending(p->code, p->pending - p->arguments + from_last);
            return;
        }
    }
    fail(p, "unknown name", name);
}

/* Reads a function's body again, with its arguments among the pending values. */
static void inline_call(Parser *p, int callee)
{
    Program *program = p->program;
    Parser body = p->bodies[callee];

    if (program->inlined_count == MAX_INLINED)
        fail(p, "too many inlined calls of", program->functions[callee].name);
    Inlined *inlined = &program->inlined[program->inlined_count++];
    inlined->start = p->code->size;
    inlined->callee = &program->functions[callee];
    inlined->line = program->lines[program->line_count - 1].number;

    body.nesting = p->nesting;
    body.pending = body.arguments = p->pending;
    begin_line(p, body.line);
    expression(&body);
    inlined->end = p->code->size;
    begin_line(p, inlined->line);
}

static void call(Parser *p, const char *name)
{
    int i = p->function, arguments = 0;

    while (i >= 0 && strcmp(p->program->functions[i].name, name) != 0)
        i--;
    if (i < 0)
        fail(p, "unknown function", name);
    for (; strcmp(p->token, ")") != 0; arguments++) {
        if (arguments > 0)
            expect(p, ",");
        expression(p);
        push(p);
    }
    if (arguments != p->program->functions[i].parameters)
        fail(p, "wrong number of arguments for", name);
    if (i != p->function && p->bodies[i].program)
        inline_call(p, i);
    else
        emit_call(p->code, p->program->functions[i].start);
    emit_drop(p->code, arguments);
    p->pending -= arguments;
    advance(p);
}

static int64_t absolute(int64_t value)
{
    return value < 0 ? (int64_t)(0 - (uint64_t)value) : value;
}

static void term(Parser *p)
{
    char name[MAX_NAME];

    if (isdigit((unsigned char)p->token[0])) {
        number(p);
    } else if (take(p, "(")) {
        expression(p);
        expect(p, ")");
    } else if (take(p, "data")) {
        expect(p, "[");
        expression(p);
        expect(p, "]");
        emit_element(p->code, p->program->data);
    } else if (take(p, "abs")) {
        expect(p, "(");
        expression(p);
        expect(p, ")");
        emit_c_call(p->code, absolute, p->pending);
    } else {
        take_name(p, name);
        if (take(p, "("))
            call(p, name);
        else
            parameter(p, name);
    }
}

/* `levels` lists the operators, from those that bind least. */
static void operations(Parser *p, const char *const *levels)
{
    if (!*levels) {
        term(p);
        return;
    }
    operations(p, levels + 1);
    while (p->token[0] && strchr(*levels, p->token[0])) {
        int operation = (unsigned char)p->token[0];
        advance(p);
        push(p);
        operations(p, levels + 1);
        if (operation == '*' && p->code->bug == BUG_OPERATOR)
            operation = '+';
        emit_operation(p->code, operation);
        p->pending--;
    }
}

static void conditional(Parser *p)
{
    expression(p);
    size_t to_else = emit_jump_if_zero(p->code);
    expect(p, "then");
    expression(p);
    if (p->code->bug == BUG_WILD)
        emit_jump_to(p->code, to_else);
    size_t to_end = emit_jump(p->code);
    emit_landing(p->code, to_else);
    expect(p, "else");
    expression(p);
    emit_landing(p->code, to_end);
}

static void expression(Parser *p)
{
    static const char *const levels[] = {"<", "+-", "*", NULL};

    if (++p->nesting > MAX_NESTING)
        fail(p, "nested too deeply at", p->token);
    if (take(p, "if"))
        conditional(p);
    else
        operations(p, levels);
    p->nesting--;
}

static void function(Parser *p)
{
    int line = p->line;
    bool is_inline = take(p, "inline");

    expect(p, "fn");
    if (p->program->function_count == MAX_FUNCTIONS)
        fail(p, "too many functions at", p->token);

    p->function = p->program->function_count++;
    Function *f = &p->program->functions[p->function];
    take_name(p, f->name);
    expect(p, "(");
    for (p->parameter_count = 0; !take(p, ")"); p->parameter_count++) {
        if (p->parameter_count == MAX_PARAMETERS)
            fail(p, "too many parameters in", f->name);
        if (p->parameter_count > 0)
            expect(p, ",");
        take_name(p, p->parameters[p->parameter_count]);
    }
    expect(p, "=");
    if (is_inline)
        p->bodies[p->function] = *p;

    f->parameters = p->parameter_count;
    f->start = p->code->size;
    begin_line(p, line);
    emit_prologue(p->code);
    expression(p);
    emit_return(p->code);
    f->end = p->code->size;
    if (f->end > p->code->capacity)
        fail(p, "no room for the code of", f->name);
}

void compile(Program *program, const char *file, const char *source)
{
    Parser p = {.program = program, .code = &program->code, .file = file, .line = 1};

    p.arguments = -1;
    p.bodies = calloc(MAX_FUNCTIONS, sizeof *p.bodies);
    if (!p.bodies)
        fail(&p, "no memory to compile", file);
    p.rest = strncmp(source, "\xef\xbb\xbf", 3) == 0 ? source + 3 : source;
    advance(&p);
    while (p.token[0])
        function(&p);
    free(p.bodies);
}
