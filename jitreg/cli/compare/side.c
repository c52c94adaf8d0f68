/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads one side of a comparison. */
#include "jitreg/cli/compare/side.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "jitreg/cli/code/groups.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/reading/categories.h"
#include "jitreg/cli/reading/code.h"
#include "jitreg/cli/reading/contexts.h"

/* Every file of a directory counts, so that a damaged recording is not passed over. */
static JrList list_recordings(const char *path)
{
    JrList paths = {0};
    struct dirent **entries = NULL;
    int count = strcmp(path, "-") == 0 ? -1 : scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        jr_list_add(&paths, "%s", path);
    for (int i = 0; i < count; i++) {
        char *file = jr_format("%s/%s", path, entries[i]->d_name);
        struct stat status;
        if (entries[i]->d_name[0] != '.' && (stat(file, &status) || S_ISREG(status.st_mode)))
            jr_list_add(&paths, "%s", file);
        free(file);
        free(entries[i]);
    }
    free(entries);
    if (!paths.count)
        jr_fail("the directory %s holds no recording", path);
    return paths;
}

static unsigned find_category(const JrCategories *categories, const char *name)
{
    unsigned category = jr_categories_find(categories, name);
    if (!category)
        jr_misuse("there is no category '%s'; `jitreg report --by=category` shows a run's", name);
    return category;
}

/* Unlike what a filter leaves out, their cost goes to no caller. */
static void drop_categories(JrTree *tree, const JrFunctions *functions, const JrOptions *options)
{
    JrCategories *categories = jr_categories_new(&options->category_files, functions);
    bool is_dropped[JR_CATEGORY_LAST + 1] = {false};
    for (size_t i = 0; i < options->not_categories.count; i++)
        is_dropped[find_category(categories, options->not_categories.items[i])] = true;
    JrPlacing *placings = jr_alloc(&jr_heap, tree->count + 1, sizeof *placings);
    tree->nodes[0].figures.total = 0;
    for (size_t i = 1; i <= tree->count; i++) {
        JrNode *node = &tree->nodes[i];
        placings[i] = jr_categories_place(categories, node->label, placings[node->parent]);
        if (is_dropped[placings[i].category])
            node->figures = (JrFigures){0};
        node->figures.total = node->figures.self;
    }
    for (size_t i = tree->count; i > 0; i--)
        tree->nodes[tree->nodes[i].parent].figures.total += tree->nodes[i].figures.total;
    free(placings);
    jr_categories_free(categories);
}

static JrTotals add_up(const JrTree *tree, size_t function_count)
{
    JrTotals totals = {.rows = jr_alloc(&jr_heap, function_count + 1, sizeof(JrRow))};
    for (const JrNode *node = tree->nodes + 1; node <= tree->nodes + tree->count; node++) {
        JrRow *row = &totals.rows[node->label];
        row->function = node->label;
        row->figures.self += node->figures.self;
        row->figures.calls += node->figures.calls;
        totals.whole += node->figures.self;
        totals.calls += node->figures.calls;
    }
    for (size_t i = 0; i <= function_count; i++)
        if (totals.rows[i].function)
            totals.rows[totals.count++] = totals.rows[i];
    return totals;
}

static void note_conditions(void *conditions, const JrReading *reading)
{
    jr_conditions_note(conditions, reading);
}

JrSide jr_side_read(JrReading *reading, const JrOptions *options, const char *path,
                    JrSideDetail detail)
{
    JrSide side = {0};
    JrList paths = list_recordings(path);
    JrOptions own = *options;
    own.traces = (JrWords){.items = (const char **)paths.at, .count = paths.count};
    own.group = NULL;
    reading->observe = note_conditions;
    reading->observer = &side.conditions;
    if (detail == JR_SIDE_CONTEXTS && jr_code_is_named(&own))
        jr_fail("--mode=code keeps no totals or call stacks, which --sort=total, --not-category "
                "and a flame graph need");
    if (detail == JR_SIDE_CONTEXTS) {
        side.contexts = jr_contexts_read(reading, &own);
        if (own.not_categories.count)
            drop_categories(&side.contexts, &reading->functions, &own);
        side.totals = add_up(&side.contexts, reading->functions.count);
    } else {
        JrGrouping grouping = detail == JR_SIDE_OPCODES   ? JR_BY_OPCODE
                              : detail == JR_SIDE_INLINES ? JR_BY_INLINE
                                                          : JR_BY_FUNCTION;
        side.totals = jr_groups_read(reading, &own, grouping);
    }
    reading->observe = NULL;
    reading->observer = NULL;
    for (size_t i = 0; i < side.totals.count; i++)
        jr_conditions_note_function(&side.conditions, &reading->functions,
                                    side.totals.rows[i].function);
    jr_list_free(&paths);
    return side;
}

void jr_side_free(JrSide *side)
{
    free(side->totals.rows);
    if (side->contexts.allocator)
        jr_tree_free(&side->contexts);
    jr_conditions_free(&side->conditions);
}
