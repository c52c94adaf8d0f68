/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Two sides were recorded alike if they have the same set of facts. */
#include "jitreg/cli/compare/conditions.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/cli/console/buffer.h"
#include "jitreg/cli/console/print.h"
#include "jitreg/runtimes/runtimes.h"

enum {
    FACTS_MAX = 256
};

/* These say where output goes, or name a file, and change no count. */
static const char without_bearing[] =
    "--tool=* --mode=* --clock=* -q --quiet -v --verbose --*-file=* --log-* --translation-cache* "
    "--max-size=* --stats=* --suppressions=* --jit-symbols=* --trace-children=* --vgdb*";

static bool has_fact(const JrConditions *conditions, const char *fact)
{
    for (size_t i = 0; i < conditions->facts.count; i++)
        if (strcmp(conditions->facts.at[i], fact) == 0)
            return true;
    return false;
}

/* Frees it. */
static void add_fact(JrConditions *conditions, char *fact)
{
    if (conditions->facts.count < FACTS_MAX && !has_fact(conditions, fact))
        jr_list_add(&conditions->facts, "%s", fact);
    free(fact);
}

/* They are quoted as for a shell, and each starts with a hyphen. */
static void note_options(JrConditions *conditions, const char *options)
{
    while (*options) {
        size_t size = 1;
        while (options[size] && strncmp(options + size, " -", 2) != 0 &&
               strncmp(options + size, " '-", 3) != 0)
            size++;
        char *option = jr_format("%.*s", (int)size, options);
        if (jr_runtimes_match(without_bearing, option + (*option == '\'')))
            free(option);
        else
            add_fact(conditions, option);
        options += size + (options[size] == ' ');
    }
}

static char *find_child(const char *path)
{
    JrBuffer pattern = {0};
    for (; *path; path++) {
        jr_buffer_text(&pattern, strchr("*?[\\", *path) ? "\\" : "");
        jr_buffer_add(&pattern, path, 1);
    }
    jr_buffer_add(&pattern, ".[0-9][0-9]*", sizeof ".[0-9][0-9]*");
    glob_t found = {0};
    char *child = glob(pattern.bytes, 0, NULL, &found) ? NULL : jr_format("%s", found.gl_pathv[0]);
    globfree(&found);
    free(pattern.bytes);
    return child;
}

void jr_conditions_note(JrConditions *conditions, const JrReading *reading)
{
    const JrTrace *trace = &reading->trace;
    const char *repeatable = jr_trace_info(trace, "repeatable");
    conditions->is_unaided |= !*repeatable;
    conditions->is_clock_only |= strcmp(repeatable, "clock-only") == 0;
    conditions->may_vary |= trace->thread_ids.count > 1;
    conditions->is_ring |= trace->header.mode == JR_MODE_RING;
    conditions->has_failed |=
        trace->has_end && (trace->end_reason == JR_END_SIGNAL ||
                           (trace->end_reason == JR_END_EXIT && trace->end_detail));
    if (!reading->several && !conditions->left_out && !conditions->is_ring)
        conditions->left_out = find_child(reading->name);
    if (*repeatable)
        add_fact(conditions, jr_format("--repeatable"));
    add_fact(conditions, jr_format("--mode=%s", jr_mode_name(trace->header.mode)));
    note_options(conditions, jr_trace_info(trace, "options"));
    add_fact(conditions, jr_format("jitreg %s", jr_trace_info(trace, "jitreg")));
    add_fact(conditions, jr_format("Valgrind %s", jr_trace_info(trace, "valgrind")));
    add_fact(conditions, jr_format("ELF machine %u", trace->header.machine));
}

void jr_conditions_note_function(JrConditions *conditions, const JrFunctions *functions,
                                 uint32_t function)
{
    if (conditions->may_vary)
        return;
    const JrRuntime *runtime =
        jr_runtime_of_object(basename(jr_function_object(functions, function)));
    conditions->may_vary =
        (functions->items[function].flags & JR_FUNCTION_JIT) || (runtime && runtime->programs);
}

static void add_own_facts(JrBuffer *text, const char *side, const JrConditions *own,
                          const JrConditions *other)
{
    bool is_first = true;
    for (size_t i = 0; i < own->facts.count; i++) {
        if (has_fact(other, own->facts.at[i]))
            continue;
        jr_buffer_text(text, !is_first ? ", " : text->size ? "; only " : "only ");
        jr_buffer_text(text, is_first ? side : "");
        jr_buffer_text(text, own->facts.at[i]);
        is_first = false;
    }
}

static void doubt_likeness(const JrConditions *old, const JrConditions *new, JrList *warnings)
{
    JrBuffer text = {0};
    add_own_facts(&text, "the old has ", old, new);
    add_own_facts(&text, "the new has ", new, old);
    if (text.size)
        jr_list_add(warnings,
                    "the runs were recorded differently (%.*s); record both with the same "
                    "`jitreg record --repeatable` command",
                    (int)text.size, text.bytes);
    free(text.bytes);
}

void jr_conditions_doubt(const JrConditions *old, const JrConditions *new, JrClock clock,
                         JrList *warnings)
{
    bool old_varies = old->is_unaided && old->may_vary;
    bool new_varies = new->is_unaided &&new->may_vary;
    if (clock == JR_CLOCK_TIME)
        jr_list_add(warnings, "these runs measure time, which varies from run to run; record both "
                              "with `jitreg record --repeatable`");
    else if (old_varies || new_varies)
        jr_list_add(warnings,
                    "%s not repeatable, and a runtime or threads can make identical runs differ by "
                    "5%%; record both with `jitreg record --repeatable`",
                    !new_varies   ? "the old run is"
                    : !old_varies ? "the new run is"
                                  : "the runs are");
    if (old->is_clock_only || new->is_clock_only)
        jr_list_add(warnings, "--repeatable has no settings for this runtime, so its counts may "
                              "vary; compare two runs of one version, and allow more than that");
    if (old->has_failed || new->has_failed)
        jr_list_add(warnings,
                    "a program of the %s run failed or was killed, and may not have done all its "
                    "work; `jitreg info` says how it ended",
                    new->has_failed ? "new" : "old");
    if (old->is_ring || new->is_ring)
        jr_list_add(warnings, "a ring holds only the end of a run; record with --mode=profile");
    doubt_likeness(old, new, warnings);
    const char *left_out = new->left_out ? new->left_out : old->left_out;
    if (left_out)
        jr_list_add(warnings,
                    "%s may be a child process's recording, and is not counted; record each run "
                    "into a directory of its own, and compare the directories",
                    left_out);
}

void jr_conditions_free(JrConditions *conditions)
{
    jr_list_free(&conditions->facts);
    free(conditions->left_out);
}
