/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The text listing of a function: its heading, its hottest lines, and each version. */
#include "jitreg/cli/code/listing.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "jitreg/cli/code/listing_body.h"
#include "jitreg/cli/code/page.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/cli/reading/totals.h"

enum {
    HOT_LINES = 5
};

/* Slots whose key is file << 32 | line, and whose value is a count. */
static int compare_lines(const void *first, const void *second)
{
    const JrMapSlot *a = first;
    const JrMapSlot *b = second;
    int order = jr_descending(a->value, b->value);
    return order ? order : jr_descending(b->key, a->key);
}

static JrMap sum_lines(const JrVersions *versions)
{
    JrMap lines = {0};
    for (size_t i = 0; i < versions->count; i++) {
        const JrBody *body = versions->bodies[i];
        for (size_t j = 0; j < body->instruction_count; j++) {
            const JrInstruction *ran = &body->instructions[j];
            uint64_t key = (uint64_t)ran->file << 32 | ran->line;
            if (ran->file && ran->line)
                jr_map_put(&lines, &jr_heap, key, MAX(jr_map_get(&lines, key) + ran->count, 1));
        }
    }
    return lines;
}

static const char *file_of(const JrLister *lister, const JrMapSlot *line)
{
    return jr_functions_text(lister->functions, (uint32_t)(line->key >> 32));
}

/* An optimiser scatters a line's instructions, so that its cost is hard to see in the listing. */
static void print_hot_lines(JrLister *lister, const JrMapSlot *lines, size_t count, uint64_t whole)
{
    int width = 0;
    for (const JrMapSlot *line = lines; line < lines + count; line++)
        width = MAX(width, snprintf(NULL, 0, "%s:%" PRIu32, basename(file_of(lister, line)),
                                    (uint32_t)line->key));
    putchar('\n');
    for (const JrMapSlot *line = lines; line < lines + count; line++) {
        const char *file = file_of(lister, line);
        const char *source = jr_sources_line(lister->sources, file, (uint32_t)line->key);
        char *label = jr_format("%s:%" PRIu32, basename(file), (uint32_t)line->key);
        char *text = jr_format("%6s  %-*s%s%s", jr_share(line->value, whole).text,
                               source ? width : 0, label, source ? "  " : "", source ? source : "");
        jr_print_cut(text, lister->width);
        putchar('\n');
        free(text);
        free(label);
    }
}

static void print_sources(JrLister *lister, const JrVersions *versions)
{
    JrMap lines = sum_lines(versions);
    if (!lines.count)
        return;
    qsort(lines.slots, lines.capacity, sizeof *lines.slots, compare_lines);
    const char *hottest = file_of(lister, lines.slots);
    if (!jr_sources_have(lister->sources, hottest))
        printf("%sNot found (see --source-map): %s%s\n", jr_style(JR_STYLE_FAINT), hottest,
               jr_style(JR_STYLE_PLAIN));
    size_t count = 0;
    while (count < MIN(lines.count, HOT_LINES) && lines.slots[count].value >= versions->self / 100)
        count++;
    if (count && lines.count > 1)
        print_hot_lines(lister, lines.slots, count, versions->self);
    jr_map_free(&lines, &jr_heap);
}

static void print_tier(const JrLister *lister, const JrBody *body)
{
    JrTier tier = jr_body_tier(lister->functions, body);
    if (tier.kind)
        printf(", %s", jr_tier_kind_name(tier.kind));
    if (tier.compiler)
        printf(" (%s)", tier.compiler);
}

static void print_version_heading(const JrLister *lister, const JrVersions *versions, size_t index)
{
    const JrBody *body = versions->bodies[index];
    printf("%s%s %zu of %zu", jr_style(JR_STYLE_BOLD),
           jr_body_is_generated(lister->functions, body) ? "Version" : "Part", index + 1,
           versions->count);
    print_tier(lister, body);
    printf("%s: %s, %s\n", jr_style(JR_STYLE_PLAIN), jr_amount(body->self, JR_CLOCK_INSTR).text,
           jr_share(body->self, versions->self).text);
}

/* What is hot goes by the whole function, and what is cold by each version. */
static void print_versions(JrLister *lister, const JrVersions *versions)
{
    JrHeat heat = jr_heat_of(versions->bodies, versions->count);
    uint64_t hottest = 0;
    for (size_t i = 0; i < versions->count; i++)
        hottest = MAX(hottest, versions->bodies[i]->self);
    for (size_t i = 0; i < versions->count; i++) {
        const JrBody *body = versions->bodies[i];
        bool is_folded = lister->folds && jr_heat_is_minor(body, hottest);
        putchar('\n');
        if (versions->count > 1)
            print_version_heading(lister, versions, i);
        printf("%s at 0x%" PRIx64 ", %s%s\n", jr_count_of(body->end - body->start, "byte").text,
               body->start, jr_count_of(body->calls, "call").text,
               is_folded ? "; --no-fold shows it" : "");
        heat.cold = jr_heat_of(&body, 1).cold;
        if (!is_folded)
            jr_listing_print_body(lister, body, heat, versions->self);
    }
}

JrLister jr_lister_new(JrCode *code, JrReading *reading, const JrOptions *options)
{
    return (JrLister){.code = code,
                      .functions = &reading->functions,
                      .disassembler = jr_disassembler_new(),
                      .sources = jr_sources_new(options->source_maps),
                      .targets = jr_targets_find(code, reading),
                      .emitters = jr_emitter_view_new(code, &reading->functions, options),
                      .width = jr_terminal_width(),
                      .folds = !options->no_fold};
}

void jr_lister_free(JrLister *lister)
{
    jr_emitter_view_free(&lister->emitters);
    jr_targets_free(&lister->targets);
    jr_sources_free(lister->sources);
    jr_disassembler_free(lister->disassembler);
}

void jr_listing_print(JrLister *lister, const JrVersions *versions)
{
    const JrBody *first = versions->bodies[0];
    bool is_alone = versions->count == 1;
    jr_print_function_and_object(lister->functions,
                                 is_alone ? first->function : versions->function);
    printf("\n%s, %s of the run", jr_amount(versions->self, JR_CLOCK_INSTR).text,
           jr_share(versions->self, lister->code->whole).text);
    if (is_alone)
        print_tier(lister, first);
    putchar('\n');
    print_sources(lister, versions);
    print_versions(lister, versions);
}
