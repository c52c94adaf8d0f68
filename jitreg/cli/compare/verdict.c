/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Holds the whole and each function to their limits. */
#include "jitreg/cli/compare/verdict.h"

#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/console/heap.h"

static bool exceeds(const uint64_t values[2], double limit)
{
    return limit >= 0 && values[JR_NEW] > values[JR_OLD] &&
           (!values[JR_OLD] || jr_percent(jr_distance(values), values[JR_OLD]) > limit);
}

static void judge_whole(JrVerdict *verdict, const JrComparison *comparison)
{
    const uint64_t *wholes = comparison->wholes;
    if (!wholes[JR_OLD])
        jr_list_add(&verdict->reasons, "nothing was measured in the old trace");
    else if (exceeds(wholes, verdict->limits.whole))
        jr_list_add(&verdict->reasons, "the whole grew by %s (%s), which is more than %g%%",
                    jr_comparison_amount(comparison, jr_distance(wholes)).text,
                    jr_growth(wholes).text, verdict->limits.whole);
}

static void judge_functions(JrVerdict *verdict, JrComparison *comparison)
{
    JrLimits limits = verdict->limits;
    size_t failures = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        JrFunctionChange *change = &comparison->changes[i];
        change->has_failed =
            exceeds(change->values, limits.function) &&
            jr_percent(change->values[JR_NEW], comparison->wholes[JR_NEW]) >= limits.min_share;
        failures += change->has_failed;
    }
    const char *noun = comparison->detail == JR_SIDE_OPCODES ? "opcode" : "function";
    if (failures)
        jr_list_add(&verdict->reasons, "%s grew by more than %g%%",
                    jr_count_of(failures, noun).text, limits.function);
}

static void explain_pass(JrVerdict *verdict, const JrComparison *comparison)
{
    JrLimits limits = verdict->limits;
    if (limits.whole >= 0 && jr_distance(comparison->wholes))
        jr_list_add(&verdict->reasons, "the whole changed by %s, and may grow by %g%%",
                    jr_growth(comparison->wholes).text, limits.whole);
    else if (limits.whole >= 0)
        jr_list_add(&verdict->reasons, "the whole did not change");
    if (limits.function >= 0)
        jr_list_add(&verdict->reasons,
                    "no function with at least %g%% of the whole grew by more than %g%%",
                    limits.min_share, limits.function);
}

/* A gate must not pass because a part of the new run is missing. */
static void decide(JrVerdict *verdict, JrComparison *comparison)
{
    verdict->outcome = JR_UNJUDGED;
    if (!comparison->reading.complete) {
        jr_list_add(&verdict->reasons, "the gate cannot judge a trace that is not complete");
        return;
    }
    if (!comparison->wholes[JR_NEW]) {
        jr_list_add(&verdict->reasons,
                    "the gate has nothing to judge: nothing was measured in the new trace");
        return;
    }
    judge_whole(verdict, comparison);
    judge_functions(verdict, comparison);
    verdict->outcome = verdict->reasons.count ? JR_FAILED : JR_PASSED;
    if (verdict->outcome == JR_PASSED)
        explain_pass(verdict, comparison);
}

/* They may quote a path from the command line. */
static void escape(JrList *texts, JrFunctions *functions)
{
    for (char **text = texts->at; text && *text; text++) {
        uint32_t escaped = jr_functions_add_text(functions, *text, strlen(*text));
        free(*text);
        *text = jr_format("%s", jr_functions_text(functions, escaped));
    }
}

JrVerdict jr_judge(JrComparison *comparison, JrLimits limits)
{
    JrVerdict verdict = {.limits = limits};
    if (limits.whole < 0 && limits.function < 0)
        return verdict;
    jr_conditions_doubt(&comparison->sides[JR_OLD].conditions,
                        &comparison->sides[JR_NEW].conditions, comparison->reading.clock,
                        &verdict.warnings);
    escape(&verdict.warnings, &comparison->reading.functions);
    decide(&verdict, comparison);
    return verdict;
}

void jr_verdict_free(JrVerdict *verdict)
{
    jr_list_free(&verdict->reasons);
    jr_list_free(&verdict->warnings);
}
