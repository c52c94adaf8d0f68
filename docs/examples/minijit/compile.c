/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Recursive descent that emits code as it parses. */
#include "compile.h"

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Program *program;
    Code *code;
    const char *file, *rest;
    int line, nesting;
    char token[MAX_NAME]; /* Empty at the end of the source. */
    char parameters[MAX_PARAMETERS][MAX_NAME];
    int parameter_count;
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
            emit_argument(p->code, p->parameter_count - 1 - i);
            return;
        }
    }
    fail(p, "unknown name", name);
}

static void call(Parser *p, const char *name)
{
    int i = p->program->function_count - 1, arguments = 0;

    while (i >= 0 && strcmp(p->program->functions[i].name, name) != 0)
        i--;
    if (i < 0)
        fail(p, "unknown function", name);
    for (; strcmp(p->token, ")") != 0; arguments++) {
        if (arguments > 0)
            expect(p, ",");
        expression(p);
        emit_push(p->code);
    }
    if (arguments != p->program->functions[i].parameters)
        fail(p, "wrong number of arguments for", name);
    emit_call(p->code, p->program->functions[i].start, arguments);
    advance(p);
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
        emit_push(p->code);
        operations(p, levels + 1);
        emit_operation(p->code, operation);
    }
}

static void conditional(Parser *p)
{
    expression(p);
    size_t to_else = emit_jump_if_zero(p->code);
    expect(p, "then");
    expression(p);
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

    expect(p, "fn");
    if (p->program->function_count == MAX_FUNCTIONS)
        fail(p, "too many functions at", p->token);

    Function *f = &p->program->functions[p->program->function_count++];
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

    p.rest = strncmp(source, "\xef\xbb\xbf", 3) == 0 ? source + 3 : source;
    advance(&p);
    while (p.token[0])
        function(&p);
}
