/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chooses the frames of an emitter that say something, and shortens their names. */
#include "jitreg/cli/code/emitters.h"

#include <stdlib.h>
#include <string.h>

#include "jitreg/base/glob.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/console/shorten.h"

enum {
    DEFAULT_DEPTH = 3
};

/* Whoever copies a constant is its writer, and the C library only does as it is told. */
static bool is_plumbing(const char *name)
{
    static const char *const globs[] = {"memcpy",    "memmove",     "mempcpy",      "memset",
                                        "memcpy@*",  "__memcpy*",   "__memmove*",   "__mempcpy*",
                                        "__memset*", "__GI_memcpy", "__GI_memmove", "__GI_memset"};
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

/* A compiler's clone, such as "put.isra.0", goes by its function's name. */
static char *brief_name(const char *name)
{
    static const char *const clones[] = {".isra.", ".constprop.", ".part.", " [clone "};
    char *brief = name[0] == '<' ? jr_format("%s", name) : jr_telling_part(name);
    for (size_t i = 0; i < JR_COUNT(clones); i++) {
        char *clone = strstr(brief, clones[i]);
        if (clone && clone != brief)
            *clone = '\0';
    }
    return brief;
}

static bool is_in_stack(const JrEmitterView *view, uint32_t frame, uint32_t innermost)
{
    for (int i = 0; innermost > frame && i < JR_EMITTER_FRAMES_MAX; i++)
        innermost = view->code->emitter_frames[innermost].caller;
    return innermost == frame;
}

char *jr_emitter_label(const JrEmitterView *view, uint32_t frame, uint32_t beside, size_t width)
{
    uint32_t frames[JR_EMITTER_FRAMES_MAX] = {frame};
    size_t count = 1;
    while (count < view->depth && (frame = shown_caller(view, frame)) &&
           !is_in_stack(view, frame, beside))
        frames[count++] = frame;
    char *label = brief_name(name_of(view, frames[--count]));
    for (bool fits = true; fits && count--;) {
        char *outer = label;
        char *name = brief_name(name_of(view, frames[count]));
        size_t size = strlen(name) + strlen(count ? ".. <  < " : " < ") + strlen(outer);
        fits = size <= width;
        label = jr_format("%s < %s", fits ? name : "..", outer);
        free(outer);
        free(name);
    }
    return label;
}
