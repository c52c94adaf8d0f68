/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A comparison for scripts. docs/gate.md lists the fields. */
#include <inttypes.h>
#include <stdio.h>

#include "jitreg/cli/compare/writers.h"
#include "jitreg/cli/console/print.h"

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static void print_list(const char *key, const JrList *texts)
{
    printf(" \"%s\": [", key);
    for (size_t i = 0; i < texts->count; i++) {
        fputs(i ? ", " : "", stdout);
        jr_print_json(texts->at[i]);
    }
    puts("],");
}

static void print_values(const uint64_t values[2])
{
    bool fell = values[JR_NEW] < values[JR_OLD];
    printf("\"old\": %" PRIu64 ", \"new\": %" PRIu64 ", \"change\": %s%" PRIu64 ", \"percent\": ",
           values[JR_OLD], values[JR_NEW], fell ? "-" : "", jr_distance(values));
    if (values[JR_OLD])
        printf("%s%.6f", fell ? "-" : "", jr_percent(jr_distance(values), values[JR_OLD]));
    else
        fputs("null", stdout);
}

static void print_names(const JrFunctions *functions, const JrFunctionChange *change, uint32_t side)
{
    const char *comma = "";
    printf(", \"%s_names\": [", side == JR_OLD ? "old" : "new");
    for (size_t i = 0; i < change->part_count; i++) {
        if (change->parts[i].side != side)
            continue;
        fputs(comma, stdout);
        jr_print_json(jr_function_name(functions, change->parts[i].function));
        comma = ", ";
    }
    putchar(']');
}

static void print_change(const JrComparison *comparison, const JrFunctionChange *change)
{
    fputs("  {\"name\": ", stdout);
    jr_print_json(change->name);
    fputs(", \"in\": ", stdout);
    if (*change->detail)
        jr_print_json(change->detail);
    fputs(*change->detail ? ", " : "null, ", stdout);
    print_values(change->values);
    if (!jr_comparison_has_calls(comparison))
        fputs(", \"old_calls\": null, \"new_calls\": null", stdout);
    else
        printf(", \"old_calls\": %" PRIu64 ", \"new_calls\": %" PRIu64, change->calls[JR_OLD],
               change->calls[JR_NEW]);
    printf(", \"failed\": %s, \"merged\": %s", truth(change->has_failed), truth(change->is_merged));
    print_names(&comparison->reading.functions, change, JR_OLD);
    print_names(&comparison->reading.functions, change, JR_NEW);
    putchar('}');
}

void jr_write_comparison_json(JrComparison *comparison, const JrVerdict *verdict,
                              const JrOptions *options)
{
    static const char *const outcomes[] = {"null", "\"pass\"", "\"fail\"", "\"unjudged\""};
    static const char *const measures[] = {"self", "total", "calls"};
    printf("{\"verdict\": %s, \"clock\": \"%s\", \"measure\": \"%s\", \"complete\": %s,\n ",
           outcomes[verdict->outcome], jr_clock_name(comparison->reading.clock),
           measures[comparison->measure], truth(comparison->reading.complete));
    print_values(comparison->wholes);
    printf(", \"changed\": %zu,\n", comparison->count);
    print_list("reasons", &verdict->reasons);
    print_list("warnings", &verdict->warnings);
    printf(" \"%s\": [", comparison->detail == JR_SIDE_OPCODES ? "opcodes" : "functions");
    uint64_t listed = 0;
    for (size_t i = 0;
         i < comparison->count + comparison->unchanged_count && listed < options->limit; i++) {
        if (i >= comparison->count && !comparison->changes[i].is_merged)
            continue;
        puts(listed++ ? "," : "");
        print_change(comparison, &comparison->changes[i]);
    }
    puts("]}");
}
