/* SPDX-License-Identifier: GPL-2.0-or-later */
/* minijit [--bug=NAME] FILE: compiles a program to machine code, runs its last function and prints
 * the result. The switch plants one of the bugs that emit.h lists.
 *
 * All that a JIT must do for Valgrind is in name_functions, give_lines, give_inlined_calls,
 * forget_functions and run. Its code keeps a frame pointer, so it needs no unwind data. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include <valgrind/jitreg.h>

#include "compile.h"

#define USAGE "usage: minijit [--bug=none|stale|clobber|misalign|wild|operator] FILE"

enum {
    CODE_CAPACITY = 1 << 20,
    MAX_SOURCE = 1 << 20,
    DATA_COUNT = 4
};

/* Outside Valgrind each request costs a few instructions and does nothing. */
static void name_functions(const Program *program)
{
    for (int i = 0; i < program->function_count; i++) {
        const Function *f = &program->functions[i];
        VALGRIND_JIT_REGISTER_MAP(f->name, program->code.bytes + f->start,
                                  program->code.bytes + f->end);
    }
}

/* Optional, and after the names: each range must lie in one function. */
static void give_lines(const Program *program, const char *file)
{
    for (int i = 0; i < program->line_count; i++) {
        const Line *line = &program->lines[i];
        size_t end = i + 1 < program->line_count ? line[1].start : program->code.size;
        if (line->start < end)
            VALGRIND_JIT_REGISTER_LINE(program->code.bytes + line->start, program->code.bytes + end,
                                       file, line->number);
    }
}

/* Optional too. It makes each inlined call a frame of its own. Outer ranges come first. */
static void give_inlined_calls(const Program *program, const char *file)
{
    for (int i = 0; i < program->inlined_count; i++) {
        const Inlined *call = &program->inlined[i];
        VALGRIND_JIT_REGISTER_INLINE(program->code.bytes + call->start,
                                     program->code.bytes + call->end, call->callee->name, file,
                                     call->line);
    }
}

/* Needed when a JIT keeps the memory for other uses; munmap would retire the names by itself. */
static void forget_functions(const Program *program, int first, int end)
{
    for (int i = first; i < end; i++) {
        const Function *f = &program->functions[i];
        VALGRIND_JIT_UNREGISTER_MAP(f->name, program->code.bytes + f->start);
    }
}

/* Under --tool=jitreg --collect-atstart=no, the trace holds only this part. */
static int64_t run(const void *start)
{
    int64_t (*entry)(void) = (int64_t(*)(void))start;

    __builtin_unwind_init(); /* Saves main's registers, so that it survives --bug=clobber. */
    JITREG_START();
    int64_t result = entry();
    JITREG_STOP();
    return result;
}

static const char *read_source(const char *path)
{
    static char source[MAX_SOURCE + 1];
    FILE *file = fopen(path, "r");

    if (!file)
        err(EXIT_FAILURE, "%s", path);
    size_t size = fread(source, 1, sizeof source, file);
    if (ferror(file))
        err(EXIT_FAILURE, "%s", path);
    if (size > MAX_SOURCE || strlen(source) != size)
        errx(EXIT_FAILURE, "%s: not a text of at most %d bytes", path, MAX_SOURCE);
    fclose(file);
    return source;
}

static Bug parse_bug(const char *option)
{
    static const char *const options[BUG_COUNT] = {"--bug=none",    "--bug=stale",
                                                   "--bug=clobber", "--bug=misalign",
                                                   "--bug=wild",    "--bug=operator"};

    for (Bug bug = 0; bug < BUG_COUNT; bug++) {
        if (strcmp(option, options[bug]) == 0)
            return bug;
    }
    errx(2, USAGE);
}

int main(int argc, char **argv)
{
    static Program program;

    if (argc != 2 && argc != 3)
        errx(2, USAGE);
    program.code.bug = argc == 3 ? parse_bug(argv[1]) : BUG_NONE;
    const char *file = argv[argc - 1];

    int64_t *data = malloc(DATA_COUNT * sizeof *data);
    char *code =
        mmap(NULL, CODE_CAPACITY, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!data || code == MAP_FAILED)
        err(EXIT_FAILURE, "allocating");
    for (int i = 0; i < DATA_COUNT; i++)
        data[i] = i + 2;
    program.data = data;
    program.code.bytes = (unsigned char *)code;
    program.code.capacity = CODE_CAPACITY;

    compile(&program, file, read_source(file));
    if (program.function_count == 0 || program.functions[program.function_count - 1].parameters)
        errx(EXIT_FAILURE, "%s: must end with a function without parameters", file);
    if (mprotect(code, CODE_CAPACITY, PROT_READ | PROT_EXEC) != 0)
        err(EXIT_FAILURE, "mprotect");
    __builtin___clear_cache(code, code + program.code.size);

    name_functions(&program);
    give_lines(&program, file);
    give_inlined_calls(&program, file);
    int retired = program.code.bug == BUG_STALE;
    forget_functions(&program, 0, retired);
    printf("%" PRId64 "\n", run(code + program.functions[program.function_count - 1].start));
    forget_functions(&program, retired, program.function_count);

    munmap(code, CODE_CAPACITY);
    free(data);
    return EXIT_SUCCESS;
}
