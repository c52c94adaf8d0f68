/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Files are paired first, then functions. Both go in passes from the strongest evidence to the
 * weakest. A pass gives a key to each item that is still alone, and settles those of equal keys. */
#include "jitreg/cli/compare/matching.h"

#include <stdlib.h>
#include <string.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/console/heap.h"

enum {
    COMPONENTS_MAX = 64,
    KEY_SIZE = 5,
};

typedef struct Item Item;

/* A file or a function of one side. */
struct Item {
    JrCandidate as;
    uint64_t key[KEY_SIZE];
    bool has_key;
    Item *file;          /* of a function */
    const Item *partner; /* if it has exactly one */
    /* The nearest functions of its file that were matched by their names. */
    const Item *before;
    const Item *after;
};

typedef struct {
    Item *items;
    size_t count;
    uint32_t matches;
} Set;

/* The items of one key: the old ones, then the new ones, each in the order of their places. */
typedef struct {
    Item **items;
    size_t count;
    size_t old_count;
} Bucket;

typedef void Settler(Set *set, Bucket bucket);

static int compare_numbers(const uint64_t *a, const uint64_t *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static int compare_places(const void *first, const void *second)
{
    const JrCandidate *a = first;
    const JrCandidate *b = second;
    return compare_numbers((uint64_t[]){a->side, a->path, a->line, a->column, a->stem},
                           (uint64_t[]){b->side, b->path, b->line, b->column, b->stem}, 5);
}

static int compare_keys(const void *first, const void *second)
{
    const Item *a = *(Item *const *)first;
    const Item *b = *(Item *const *)second;
    int order = compare_numbers(a->key, b->key, KEY_SIZE);
    return order ? order : (a > b) - (a < b);
}

static void set_key(Item *item, const uint64_t key[KEY_SIZE])
{
    memcpy(item->key, key, sizeof item->key);
    item->has_key = true;
}

#define SET_KEY(item, ...) set_key(item, (uint64_t[KEY_SIZE]){__VA_ARGS__})

static Item *end_of(const Set *set)
{
    return set->items + set->count;
}

/* Hands `settle` each key that both sides have. The keys are used up. */
static void run_pass(Set *set, Settler *settle)
{
    Item **order = jr_alloc(&jr_heap, set->count + 1, sizeof(Item *));
    size_t count = 0;
    for (Item *item = set->items; item < end_of(set); item++) {
        if (item->has_key && !item->as.match)
            order[count++] = item;
        item->has_key = false;
    }
    qsort(order, count, sizeof(Item *), compare_keys);
    for (size_t i = 0; i < count;) {
        Bucket bucket = {.items = order + i};
        for (; i < count && !compare_numbers(order[i]->key, bucket.items[0]->key, KEY_SIZE); i++) {
            bucket.count++;
            bucket.old_count += order[i]->as.side == JR_OLD;
        }
        if (bucket.old_count && bucket.old_count < bucket.count)
            settle(set, bucket);
    }
    free(order);
}

static void pair(Set *set, Item *a, Item *b)
{
    a->as.match = b->as.match = ++set->matches;
    a->partner = b;
    b->partner = a;
}

static void pair_if_alone(Set *set, Bucket bucket)
{
    if (bucket.count == 2)
        pair(set, bucket.items[0], bucket.items[1]);
}

/* In their order, if both sides have as many, in the same columns. */
static void pair_if_alike(Set *set, Bucket bucket)
{
    Item **old = bucket.items;
    Item **new = bucket.items + bucket.old_count;
    if (bucket.count != 2 * bucket.old_count)
        return;
    for (size_t i = 0; i < bucket.old_count; i++)
        if (old[i]->as.column != new[i]->as.column)
            return;
    for (size_t i = 0; i < bucket.old_count; i++)
        pair(set, old[i], new[i]);
}

static void pair_or_merge(Set *set, Bucket bucket)
{
    set->matches++;
    for (size_t i = 0; i < bucket.count; i++) {
        bucket.items[i]->as.match = set->matches;
        bucket.items[i]->as.is_doubtful = bucket.count > 2;
    }
}

static void number_the_rest(Set *set)
{
    for (Item *item = set->items; item < end_of(set); item++)
        if (!item->as.match)
            item->as.match = ++set->matches;
}

/* The path's last components, or NULL if it has fewer. */
static const char *last_components(const char *path, unsigned count)
{
    for (const char *at = path + strlen(path);; at--) {
        if ((at == path || at[-1] == '/') && --count == 0)
            return at;
        if (at == path)
            return NULL;
    }
}

static unsigned most_components(const Set *files, const JrStrings *texts)
{
    unsigned most = 0;
    for (const Item *file = files->items; file < end_of(files); file++)
        while (file->as.path && !file->as.match && most < COMPONENTS_MAX &&
               last_components(jr_strings_text(texts, file->as.path), most + 1))
            most++;
    return most;
}

static void pair_files_by_path(Set *files, const JrStrings *texts)
{
    for (Item *file = files->items; file < end_of(files); file++)
        SET_KEY(file, file->as.path);
    run_pass(files, pair_if_alone);
    for (unsigned components = most_components(files, texts); components; components--) {
        JrStrings ends = {0};
        for (Item *file = files->items; file < end_of(files); file++) {
            const char *end =
                file->as.path && !file->as.match
                    ? last_components(jr_strings_text(texts, file->as.path), components)
                    : NULL;
            if (end)
                SET_KEY(file, jr_strings_add(&ends, &jr_heap, end, strlen(end)));
        }
        run_pass(files, pair_if_alone);
        jr_strings_free(&ends, &jr_heap);
    }
}

/* A renamed file is known by a function that both sides have only once. */
static void pair_files_by_functions(Set *files, const Set *functions)
{
    for (Item *function = functions->items; function < end_of(functions); function++)
        if (function->partner && !function->file->as.match && !function->partner->file->as.match)
            pair(files, function->file, function->partner->file);
}

static bool keeps_its_file(const Item *function)
{
    return function->partner && function->as.line &&
           function->file->as.match == function->partner->file->as.match;
}

static void find_neighbours(Set *functions)
{
    for (size_t i = 1; i < functions->count; i++) {
        Item *item = &functions->items[i];
        if (item[-1].file == item->file)
            item->before = keeps_its_file(item - 1) ? item - 1 : item[-1].before;
        item = &functions->items[functions->count - 1 - i];
        if (item[1].file == item->file)
            item->after = keeps_its_file(item + 1) ? item + 1 : item[1].after;
    }
}

/* Whether its neighbours are as far apart on both sides, so that no line came or went there. */
static bool keeps_its_line(const Item *function)
{
    const Item *before = function->before;
    const Item *after = function->after;
    return before && after &&
           after->as.line - before->as.line == after->partner->as.line - before->partner->as.line;
}

static void pass_by_file(Set *functions, Settler *settle)
{
    for (Item *function = functions->items; function < end_of(functions); function++)
        SET_KEY(function, function->as.stem, function->file->as.match);
    run_pass(functions, settle);
}

static void pass_by_neighbour(Set *functions, Settler *settle)
{
    for (Item *function = functions->items; function < end_of(functions); function++)
        SET_KEY(function, function->as.stem, function->file->as.match,
                function->before ? function->before->as.match : 0);
    run_pass(functions, settle);
}

static void pass_by_line(Set *functions)
{
    for (Item *function = functions->items; function < end_of(functions); function++)
        if (keeps_its_line(function))
            SET_KEY(function, function->as.stem, function->before->as.match,
                    function->after->as.match, function->as.line - function->before->as.line,
                    function->as.column);
    run_pass(functions, pair_if_alone);
}

static void match_functions(Set *functions, Set *files, const JrStrings *texts)
{
    for (Item *function = functions->items; function < end_of(functions); function++)
        SET_KEY(function, function->as.stem);
    run_pass(functions, pair_if_alone);
    pair_files_by_path(files, texts);
    pair_files_by_functions(files, functions);
    number_the_rest(files);
    pass_by_file(functions, pair_if_alone);
    find_neighbours(functions);
    pass_by_line(functions);
    pass_by_neighbour(functions, pair_if_alike);
    pass_by_neighbour(functions, pair_or_merge);
    pass_by_file(functions, pair_or_merge);
    number_the_rest(functions);
}

static void mark_namesakes(JrCandidate *candidates, size_t count)
{
    JrMap matches = {0}; /* a stem to its match, or to UINT64_MAX if it has several */
    for (const JrCandidate *each = candidates; each < candidates + count; each++) {
        uint64_t known = jr_map_get(&matches, each->stem);
        jr_map_put(&matches, &jr_heap, each->stem,
                   !known || known == each->match ? each->match : UINT64_MAX);
    }
    for (JrCandidate *each = candidates; each < candidates + count; each++)
        each->has_namesake = jr_map_get(&matches, each->stem) == UINT64_MAX;
    jr_map_free(&matches, &jr_heap);
}

uint32_t jr_match(JrCandidate *candidates, size_t count, const JrStrings *texts)
{
    Set functions = {.items = jr_alloc(&jr_heap, count + 1, sizeof(Item))};
    Set files = {.items = jr_alloc(&jr_heap, count + 1, sizeof(Item))};
    qsort(candidates, count, sizeof *candidates, compare_places);
    for (const JrCandidate *each = candidates; each < candidates + count; each++) {
        if (each == candidates || each->side != each[-1].side || each->path != each[-1].path)
            files.items[files.count++].as = *each;
        if (each == candidates || compare_places(each, each - 1))
            functions.items[functions.count++] =
                (Item){.as = *each, .file = &files.items[files.count - 1]};
    }
    match_functions(&functions, &files, texts);
    const Item *function = functions.items;
    for (JrCandidate *each = candidates; each < candidates + count; each++) {
        function += compare_places(each, &function->as) != 0;
        each->match = function->as.match;
        each->is_doubtful = function->as.is_doubtful;
    }
    mark_namesakes(candidates, count);
    free(functions.items);
    free(files.items);
    return functions.matches;
}
