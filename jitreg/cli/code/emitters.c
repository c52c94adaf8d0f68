/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chooses the frames of an emitter that say something, and shortens their names. */
#include "jitreg/cli/code/emitters.h"

#include <stdlib.h>
#include <string.h>

#include "jitreg/base/glob.h"
#include "jitreg/cli/console/heap.h"

enum {
    DEFAULT_DEPTH = 3
};

/* Whoever copies a constant is its writer, and the C library only does as it is told. */
static bool is_plumbing(const char *name)
{
    static const char *const globs[] = {"memcpy",  "memmove",  "mempcpy",  "memset",
                                        "memcpy@*", "__memcpy*", "__memmove*", "__mempcpy*",
                                        "__memset*"};
    for (size_t i = 0; i < JR_COUNT(globs); i++) {
        if (jr_glob_match(globs[i], name))
            return true;
    }
    return false;
}

JrEmitterView jr_emitter_view_new(const JrCode *code, const JrFunctions *functions,
                                  const JrOptions *options)
{
    JrEmitterView view = {code, functions, .depth = options->emitter_depth};
    view.depth = view.depth ? view.depth : DEFAULT_DEPTH;
    view.skipped = (JrPatterns){.globs = options->emitter_skips, .functions = functions};
    view.starts = jr_alloc(&jr_heap, code->emitter_frame_count, sizeof *view.starts);
    for (uint32_t i = 1; i < code->emitter_frame_count; i++) {
        JrEmitterFrame frame = code->emitter_frames[i];
        const char *name = jr_function_name(functions, frame.function);
        bool is_skipped = jr_patterns_match(&view.skipped, frame.function) || is_plumbing(name);
        bool is_last = !frame.caller || strcmp(name, "main") == 0;
        view.starts[i] = is_skipped && !is_last ? view.starts[frame.caller] : i;
    }
    return view;
}

void jr_emitter_view_free(JrEmitterView *view)
{
    jr_patterns_finish(&view->skipped);
    free(view->starts);
}

size_t jr_emitter_parts(const JrEmitterView *view, const JrInstruction *instruction,
                        JrEmitterPart *parts)
{
    const JrEmitter *emitters = view->code->emitters;
    size_t count = 0;
    unsigned offset = 0;
    for (uint32_t at = instruction->emitters; at; at = emitters[at].next) {
        uint32_t frame = view->starts[emitters[at].frame];
        if (!count || parts[count - 1].frame != frame)
            parts[count++] = (JrEmitterPart){frame, offset, 0};
        parts[count - 1].size += emitters[at].size;
        offset += emitters[at].size;
    }
    return count;
}

static const char *name_of(const JrEmitterView *view, uint32_t frame)
{
    return frame ? jr_function_name(view->functions, view->code->emitter_frames[frame].function)
                 : "<unknown>";
}

static uint32_t shown_caller(const JrEmitterView *view, uint32_t frame)
{
    return strcmp(name_of(view, frame), "main") == 0
               ? 0
               : view->starts[view->code->emitter_frames[frame].caller];
}

size_t jr_emitter_names(const JrEmitterView *view, uint32_t frame, const char **names)
{
    size_t count = 0;
    do
        names[count++] = name_of(view, frame);
    while (count < JR_EMITTER_FRAMES_MAX && (frame = shown_caller(view, frame)));
    return count;
}

/* "void v8::internal::Assembler::mov<int>(Register)" gives "Assembler::mov". Only names with a
 * scope or that end in parameters are taken for C++'s or Rust's. */
static char *brief_name(const char *name)
{
    static const char anonymous[] = "(anonymous namespace)::";
    char *brief = jr_format("%s", name);
    if (name[0] == '<' || strstr(name, "operator") || strchr(name, '{') ||
        (!strstr(name, "::") && !jr_glob_match("?*(*)", name)))
        return brief;
    char *end = brief;
    size_t nesting = 0;
    for (const char *at = name; *at; at++) {
        if (strncmp(at, anonymous, strlen(anonymous)) == 0)
            at += strlen(anonymous) - 1;
        else if (*at == '<' || *at == '>')
            nesting += *at == '<' ? 1 : -(size_t)(nesting != 0);
        else if (!nesting && *at == '(')
            break;
        else if (!nesting)
            *end++ = *at;
    }
    *end = '\0';
    char *start = end;
    for (int scopes = 0; start > brief && start[-1] != ' '; start--) {
        if (start - brief >= 2 && start[-1] == ':' && start[-2] == ':' && ++scopes == 2)
            break;
    }
    char *result = jr_format("%s", *start ? start : name);
    free(brief);
    return result;
}

static bool is_in_stack(const JrEmitterView *view, uint32_t frame, uint32_t innermost)
{
    for (int i = 0; innermost > frame && i < JR_EMITTER_FRAMES_MAX; i++)
        innermost = view->code->emitter_frames[innermost].caller;
    return innermost == frame;
}

char *jr_emitter_label(const JrEmitterView *view, uint32_t frame, uint32_t beside)
{
    char *label = brief_name(name_of(view, frame));
    for (size_t depth = 1; depth < view->depth; depth++) {
        frame = shown_caller(view, frame);
        if (!frame || is_in_stack(view, frame, beside))
            break;
        char *inner = label;
        char *name = brief_name(name_of(view, frame));
        label = jr_format("%s < %s", inner, name);
        free(inner);
        free(name);
    }
    return label;
}
