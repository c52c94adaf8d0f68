/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/cli/commands/diff_first.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "jitreg/cli/console/print.h"
#include "jitreg/cli/console/value_text.h"
#include "jitreg/cli/parting/search.h"

enum {
    FRAMES_SHOWN = 20,
    BESIDE_CALL = 26, /* the most columns that a line needs for its other words */
};

static const char *const side_names[] = {"old", "new"};

static void print_call(const JrParting *parting, uint32_t function, const JrValues *arguments,
                       const JrValues *result)
{
    JrBuffer text = {0};
    jr_buffer_arguments(&text, arguments);
    jr_buffer_result(&text, result);
    size_t room = jr_terminal_room(BESIDE_CALL + text.size);
    text.size = 0;
    if (function)
        jr_buffer_function(&text, &parting->reading.functions, function, room);
    else
        jr_buffer_text(&text, "<unknown frame>");
    jr_buffer_arguments(&text, arguments);
    jr_buffer_result(&text, result);
    jr_buffer_write(&text);
    free(text.bytes);
}

static const JrSeenStack *stack_of(const JrPartingSide *side)
{
    return &side->stacks[side->step.track];
}

static void print_name(const JrParting *parting, uint32_t function)
{
    const JrFunctions *functions = &parting->reading.functions;
    fputs(jr_terminal_room(0) == SIZE_MAX ? jr_function_name(functions, function)
                                          : jr_brief_function(functions, function),
          stdout);
}

static void print_verdict(const JrParting *parting)
{
    printf("%sThe traces part in ", jr_style(JR_STYLE_BOLD));
    if (parting->kind == JR_PARTS_IN_CALLEE)
        fputs("what is called", stdout);
    else if (parting->kind == JR_PARTS_IN_ARGUMENTS)
        printf("argument %zu of ", parting->argument + 1);
    else
        fputs(parting->kind == JR_PARTS_IN_RESULT ? "the result of " : "the return of ", stdout);
    if (parting->kind != JR_PARTS_IN_CALLEE)
        print_name(parting, parting->sides[true].step.function);
    printf(",%cafter %s in its thread.%s\n\n", jr_terminal_room(0) == SIZE_MAX ? ' ' : '\n',
           jr_count_of(parting->history->calls, "call").text, jr_style(JR_STYLE_PLAIN));
}

static void print_step(const JrParting *parting, bool is_new)
{
    const JrPartingSide *side = &parting->sides[is_new];
    const JrStep *step = &side->step;
    printf("  %s: ", side_names[is_new]);
    if (!side->has_step) {
        puts(parting->history->calls ? "has no more calls in that thread"
                                     : "has no calls in such a thread");
        return;
    }
    if (parting->kind != JR_PARTS_IN_RESULT && parting->kind != JR_PARTS_IN_ARGUMENTS)
        fputs(!step->is_exit ? "calls " : step->is_cut ? "never returns from " : "leaves ", stdout);
    print_call(parting, step->function, stack_of(side)->frames[step->depth].arguments,
               step->is_exit ? side->values : NULL);
    putchar('\n');
}

static void print_doubt(const JrParting *parting)
{
    bool has_ended = false;
    for (size_t i = 0; i < JR_COUNT(parting->sides); i++)
        has_ended |= !parting->sides[i].has_step || parting->sides[i].step.is_cut;
    if (has_ended && !parting->reading.complete)
        puts("\nA trace is incomplete, so this may only be where its recording ends.");
}

static void print_history(const JrParting *parting)
{
    const JrHistory *history = parting->history;
    uint64_t first = history->count - MIN(history->count, JR_RECENT_MAX);
    uint32_t least = UINT32_MAX;
    for (uint64_t i = first; i < history->count; i++)
        least = MIN(least, history->recent[i % JR_RECENT_MAX].depth);
    if (history->count)
        puts("\nJust before, in both:");
    for (uint64_t i = first; i < history->count; i++) {
        const JrSeenCall *call = &history->recent[i % JR_RECENT_MAX];
        printf("%*s", 2 * (int)MIN(call->depth - least + 1, JR_RECENT_MAX), "");
        fputs(call->has_entry ? "" : "} ", stdout);
        print_call(parting, call->function, call->arguments, call->result);
        puts(call->has_exit ? "" : " {");
    }
}

static void print_stack(const JrParting *parting, bool is_new)
{
    const JrPartingSide *side = &parting->sides[is_new];
    if (!side->has_step)
        return;
    const char *name = jr_functions_text(
        &parting->reading.functions, jr_partners_name(&parting->partners, side->thread, is_new));
    printf("\nThe %s stack, in thread %" PRIu32 "%s%s%s at %s:\n", side_names[is_new], side->thread,
           *name ? " (" : "", name, *name ? ")" : "", jr_amount(side->step.time, side->clock).text);
    const JrSeenStack *stack = stack_of(side);
    for (size_t i = 0; i < MIN(stack->depth, FRAMES_SHOWN); i++) {
        const JrSeenCall *frame = &stack->frames[stack->depth - 1 - i];
        printf("  #%-2zu ", i);
        print_call(parting, frame->function, frame->arguments, NULL);
        putchar('\n');
    }
    if (stack->depth > FRAMES_SHOWN)
        printf("  ... and %s more\n", jr_count(stack->depth - FRAMES_SHOWN).text);
}

static void print_agreement(const JrParting *parting)
{
    if (!parting->calls)
        jr_fail("--first has nothing to compare: neither trace has a call that the filters leave");
    printf("The traces agree in %s%s.\n", jr_count_of(parting->calls, "call").text,
           parting->reading.complete ? "" : ", as far as they go");
    if (!parting->compared)
        puts("No arguments or results were compared; record both with --values for that.");
}

int jr_diff_first(const JrOptions *options)
{
    if (options->sort || options->group || options->fail_above || options->limit != UINT64_MAX ||
        options->format || options->fail_function_above || options->min_share ||
        options->not_categories.count || options->category_files.count)
        jr_misuse("--first compares single calls, and takes only the filters and --exact-names");
    JrParting parting;
    jr_parting_search(&parting, options);
    if (parting.one_sided)
        jr_warn("%s had values in only one trace, and those were not compared; were both "
                "recorded with the same --values?",
                jr_count_of(parting.one_sided, "event").text);
    jr_terminal_page();
    if (parting.kind) {
        print_verdict(&parting);
        print_step(&parting, false);
        print_step(&parting, true);
        print_doubt(&parting);
        print_history(&parting);
        print_stack(&parting, false);
        print_stack(&parting, true);
    } else {
        print_agreement(&parting);
    }
    int status = parting.kind ? JR_STATUS_REGRESSED : JR_STATUS_DONE;
    jr_parting_free(&parting);
    return status;
}
