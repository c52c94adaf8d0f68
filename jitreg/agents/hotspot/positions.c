/* SPDX-License-Identifier: GPL-2.0-or-later */
/* HotSpot gives a stack of methods, innermost first, for each of some addresses in rising order. It
 * describes the instructions that end at that address, just as a return address does. */
#include "jitreg/agents/hotspot/positions.h"

#include <jvmticmlr.h>
#include <stdbool.h>
#include <stdlib.h>
#include <valgrind/jitreg.h>

/* Valgrind's limit. Deeper calls count as part of the last one that fits. */
enum {
    INLINE_DEPTH_MAX = 64
};

/* Instructions that have one stack. */
typedef struct {
    const char *start, *end;
    const PCStackInfo *stack;
} Run;

/* The compiled method is at depth 0. */
static int innermost(const Run *run)
{
    int depth = run->stack->numstackframes - 1;
    return depth < INLINE_DEPTH_MAX ? depth : INLINE_DEPTH_MAX;
}

static jmethodID method_at(const Run *run, int depth)
{
    return run->stack->methods[run->stack->numstackframes - 1 - depth];
}

static jint bytecode_at(const Run *run, int depth)
{
    return run->stack->bcis[run->stack->numstackframes - 1 - depth];
}

/* Gives the line, or 0 if there is none. */
static int position_at(HsMethods *methods, const Run *run, int depth, const char **path)
{
    const HsMethod *method = hs_methods_find(methods, method_at(run, depth));
    *path = method ? method->path : NULL;
    return method ? hs_method_line(method, bytecode_at(run, depth)) : 0;
}

static bool is_in_call_of(const Run *run, const Run *first, int depth)
{
    return innermost(run) >= depth && method_at(run, depth) == method_at(first, depth) &&
           bytecode_at(run, depth - 1) == bytecode_at(first, depth - 1);
}

/* The runs are adjacent, and have the same calls outside `depth`. */
static void register_calls(HsMethods *methods, const Run *runs, const Run *end, int depth)
{
    while (runs < end) {
        const Run *first = runs++;
        if (innermost(first) < depth)
            continue;
        while (runs < end && is_in_call_of(runs, first, depth))
            runs++;
        const HsMethod *callee = hs_methods_find(methods, method_at(first, depth));
        const char *path;
        int line = position_at(methods, first, depth - 1, &path);
        VALGRIND_JIT_REGISTER_INLINE(first->start, runs[-1].end, callee ? callee->name : "???",
                                     path, line);
        register_calls(methods, first, runs, depth + 1);
    }
}

static void register_lines(HsMethods *methods, const Run *runs, const Run *end)
{
    for (; runs < end; runs++) {
        const char *path;
        int line = position_at(methods, runs, innermost(runs), &path);
        if (line)
            VALGRIND_JIT_REGISTER_LINE(runs->start, runs->end, path, line);
    }
}

void hs_positions_register(HsMethods *methods, const char *start, const char *end,
                           const void *compile_info)
{
    const jvmtiCompiledMethodLoadRecordHeader *header = compile_info;
    while (header && header->kind != JVMTI_CMLR_INLINE_INFO)
        header = header->next;
    const jvmtiCompiledMethodLoadInlineRecord *record = (const void *)header;
    Run *runs = record && record->numpcs > 0 ? calloc(record->numpcs, sizeof *runs) : NULL;
    if (!runs)
        return;
    Run *next = runs;
    for (jint i = 0; i < record->numpcs; i++) {
        const PCStackInfo *stack = &record->pcinfo[i];
        const char *pc = stack->pc;
        if (pc > start && pc <= end && stack->numstackframes > 0) {
            *next++ = (Run){start, pc, stack};
            start = pc;
        }
    }
    register_calls(methods, runs, next, 1);
    register_lines(methods, runs, next);
    free(runs);
}
