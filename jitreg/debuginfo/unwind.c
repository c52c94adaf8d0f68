/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The unwind rule of each address of generated code. */
#include "jitreg/debuginfo/unwind.h"

void jr_unwind_init(JrUnwind *unwind, JrPool *pool)
{
    *unwind = (JrUnwind){.described.pool = pool, .announced.pool = pool, .lifted.pool = pool};
}

void jr_unwind_free(JrUnwind *unwind)
{
    jr_steps_free(&unwind->described);
    jr_steps_free(&unwind->announced);
    jr_steps_free(&unwind->lifted);
    jr_strings_free(&unwind->rules, unwind->described.pool->allocator);
}

static const char *unwind_measure_row(void *context, uint64_t start, uint64_t end,
                                      const JrUnwindRule *rule)
{
    JrUnwindResult *result = context;
    if (rule && (result->end == 0 || start < result->start))
        result->start = start;
    if (rule && end > result->end)
        result->end = end;
    return NULL;
}

JrUnwindResult jr_unwind_check(const JrFrames *frames)
{
    JrUnwindResult result = {0};
    JrRuleSink sink = {.row = unwind_measure_row, .context = &result};
    result.problem = jr_frames_read(frames, &sink);
    result.met_unsupported = sink.met_unsupported;
    return result;
}

typedef struct {
    JrStrings *rules; /* NULL to clear the rows */
    JrSteps *steps;
} UnwindTarget;

static const char *unwind_store_row(void *context, uint64_t start, uint64_t end,
                                    const JrUnwindRule *rule)
{
    const UnwindTarget *target = context;
    uint32_t id = 0;
    if (rule && target->rules) {
        const char *bytes = (const char *)rule;
        if (target->rules->count >= JR_UNWIND_RULES_MAX &&
            !jr_strings_find(target->rules, bytes, sizeof *rule))
            return "the limit of 1,048,576 distinct unwind rules is reached";
        id = jr_strings_add(target->rules, target->steps->pool->allocator, bytes, sizeof *rule);
        if (!id)
            return JR_CAUSE_NO_MEMORY;
    }
    return jr_steps_set(target->steps, start, end, id) ? NULL : JR_CAUSE_NO_MEMORY;
}

static JrProblem unwind_store(UnwindTarget target, const JrFrames *frames)
{
    return jr_frames_read(frames, &(JrRuleSink){.row = unwind_store_row, .context = &target});
}

JrUnwindResult jr_unwind_add(JrUnwind *unwind, JrSteps *steps, const JrFrames *frames)
{
    JrUnwindResult result = jr_unwind_check(frames);
    if (!result.problem.cause)
        result.problem = unwind_store((UnwindTarget){&unwind->rules, steps}, frames);
    return result;
}

void jr_unwind_withdraw(JrSteps *steps, const JrFrames *frames)
{
    if (!jr_unwind_check(frames).problem.cause)
        unwind_store((UnwindTarget){NULL, steps}, frames);
}

const JrUnwindRule *jr_unwind_find(const JrUnwind *unwind, uint64_t address)
{
    uint64_t id = jr_steps_get(&unwind->described, address).value;
    if (!id)
        id = jr_steps_get(&unwind->announced, address).value;
    return id ? (const void *)jr_strings_text(&unwind->rules, (uint32_t)id) : NULL;
}

void jr_unwind_follow(JrUnwind *unwind, const JrChange *change)
{
    if (change->kind == JR_CHANGE_RETIRED)
        jr_steps_set(&unwind->described, change->start, change->end, 0);
    else if (change->kind == JR_CHANGE_MOVED)
        jr_steps_copy(&unwind->described, change->start, &unwind->lifted, 0,
                      change->end - change->start);
}

void jr_unwind_unmap(JrUnwind *unwind, uint64_t start, uint64_t end)
{
    jr_steps_set(&unwind->described, start, end, 0);
    jr_steps_set(&unwind->announced, start, end, 0);
}
