/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A comparison for a pull request's comment. All that may hold a user's text goes into code spans,
 * where it can be no link, markup or mention. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "jitreg/cli/compare/writers.h"

enum {
    ROWS = 10,
    /* In bytes. Hosts refuse a comment of more than 64 KiB. */
    NAME_SIZE_MAX = 200,
    SENTENCE_SIZE_MAX = 1000,
};

/* In a table, a bar ends the cell even within a span, and backslashes before one are read in
 * different ways. So a bar after a backslash gets the form that control bytes have in names. */
static void print_code(const char *text, size_t size_max, bool in_table)
{
    size_t size = strnlen(text, size_max);
    while (size && (text[size] & 0xc0) == 0x80)
        size--;
    size_t fence = 1;
    for (size_t i = 0, run = 0; i < size; i++) {
        run = text[i] == '`' ? run + 1 : 0;
        fence = MAX(fence, run + 1);
    }
    const char *padding = fence > 1 || !size ? " " : "";
    for (size_t i = 0; i < fence; i++)
        putchar('`');
    fputs(padding, stdout);
    for (size_t i = 0; i < size; i++) {
        if (in_table && text[i] == '|')
            fputs(i && text[i - 1] == '\\' ? "\\x7c" : "\\|", stdout);
        else
            putchar(text[i]);
    }
    printf("%s%s", text[size] ? "..." : "", padding);
    for (size_t i = 0; i < fence; i++)
        putchar('`');
}

static void print_name(const JrFunctionChange *change)
{
    print_code(change->name, NAME_SIZE_MAX, true);
    if (*change->detail) {
        fputs(" in ", stdout);
        print_code(change->detail, NAME_SIZE_MAX, true);
    }
    fputs(change->is_merged ? " (merged)" : "", stdout);
}

static void print_row(const JrComparison *comparison, const JrFunctionChange *change)
{
    const uint64_t *values = change->values;
    fputs("| ", stdout);
    print_name(change);
    printf(" | %s | %s | %s | %s%s%s |\n", jr_comparison_amount(comparison, values[JR_OLD]).text,
           jr_comparison_amount(comparison, values[JR_NEW]).text,
           jr_signed(values, jr_comparison_amount(comparison, jr_distance(values))).text,
           change->has_failed ? "**" : "", jr_growth(values).text,
           change->has_failed ? "** (fails)" : "");
}

static void print_table(const JrComparison *comparison, uint64_t rows)
{
    static const char *const measures[] = {"self", "total", "calls"};
    const char *measure = measures[comparison->measure];
    printf("\n| %s | Old %s | New %s | Change | Growth |\n|---|--:|--:|--:|--:|\n",
           comparison->detail == JR_SIDE_OPCODES ? "Opcode" : "Function", measure, measure);
    size_t shown = 0;
    size_t failures = 0;
    bool has_merged = false;
    for (size_t i = 0; i < comparison->count; i++) {
        const JrFunctionChange *change = &comparison->changes[i];
        failures += change->has_failed;
        if (i >= rows && !(change->has_failed && failures <= rows))
            continue;
        print_row(comparison, change);
        has_merged |= change->is_merged;
        shown++;
    }
    if (shown < comparison->count)
        printf("\nNot shown: %s.\n", jr_count_of(comparison->count - shown, "smaller change").text);
    if (has_merged)
        puts("\n" JR_MERGED_NOTE ".");
}

void jr_write_comparison_markdown(JrComparison *comparison, const JrVerdict *verdict,
                                  const JrOptions *options)
{
    static const char *const headings[] = {"Performance compared", "Performance gate passed",
                                           "Performance gate failed",
                                           "Performance gate failed, with no verdict"};
    const uint64_t *wholes = comparison->wholes;
    printf("### %s: %s\n\n", headings[verdict->outcome],
           jr_distance(wholes) ? jr_growth(wholes).text : "no change");
    for (size_t i = 0; i < verdict->reasons.count; i++)
        printf("%c%s. ", toupper(verdict->reasons.at[i][0]), verdict->reasons.at[i] + 1);
    printf("From %s to %s%s.\n", jr_comparison_amount(comparison, wholes[JR_OLD]).text,
           jr_comparison_amount(comparison, wholes[JR_NEW]).text,
           comparison->measure == JR_MEASURE_CALLS ? " calls" : "");
    for (size_t i = 0; i < verdict->warnings.count; i++) {
        fputs("\n**Warning:** ", stdout);
        print_code(verdict->warnings.at[i], SENTENCE_SIZE_MAX, false);
        putchar('\n');
    }
    if (comparison->count)
        print_table(comparison, options->limit == UINT64_MAX ? ROWS : options->limit);
}
