/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The one parser of the reader's options. */
#include "jitreg/cli/options/options.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jitreg/base/bytes.h"
#include "jitreg/cli/console/heap.h"
#include "jitreg/cli/files/output.h"
#include "jitreg/cli/options/spelling.h"

enum {
    TID = UCHAR_MAX + 1,
    JIT_ONLY,
    FORMAT,
    GROUP,
    FIRST,
    CALLERS,
    AT,
    FAIL_ABOVE,
    FAIL_FUNCTION_ABOVE,
    MIN_SHARE,
    EXACT_NAMES,
    NOT_CATEGORY,
    SOURCE_MAP,
    NO_FOLD,
    CATEGORIES,
    COLOR_BY,
    EMITTER_DEPTH,
    EMITTER_SKIP,
    COLOR,
    NO_PAGER,
    WIDE,
};

typedef struct {
    const char *name;
    const char *value;
    int code; /* its letter, if it has one */
    unsigned group;
    const char *help;
} Option;

enum {
    SELECTS = JR_TAKES_FILTERS | JR_TAKES_SELECTION
};

static const Option table[] = {
    {"format", "FORMAT", FORMAT, JR_TAKES_FORMAT, "as listed above"},
    {"sort", "KEY", 's', JR_TAKES_SORT, "as listed above"},
    {"by", "GROUP", GROUP, JR_TAKES_GROUP, "as listed above"},
    {"limit", "N", 'n', JR_TAKES_LIMIT, "show only the first N"},
    {"first", NULL, FIRST, JR_TAKES_FIRST, "find the first call at which the two part"},
    {"callers", NULL, CALLERS, JR_TAKES_CALLERS, "start from the functions that did the work"},
    {"at", "TIME", AT, JR_TAKES_AT, "show each thread's stack at this moment"},
    {"fail-above", "PERCENT", FAIL_ABOVE, JR_TAKES_FAIL_ABOVE, "the growth that is allowed"},
    {"fail-function-above", "PERCENT", FAIL_FUNCTION_ABOVE, JR_TAKES_FAIL_ABOVE,
     "the same for each function"},
    {"min-share", "PERCENT", MIN_SHARE, JR_TAKES_FAIL_ABOVE,
     "smaller functions are not held to that [0.5]"},
    {"exact-names", NULL, EXACT_NAMES, JR_TAKES_FAIL_ABOVE, "match only equal names"},
    {"not-category", "LIST", NOT_CATEGORY, JR_TAKES_FAIL_ABOVE,
     "do not count these, such as compiler,naming"},
    {"source-map", "OLD=NEW", SOURCE_MAP, JR_TAKES_LISTING,
     "where sources have moved, or a directory to search"},
    {"no-fold", NULL, NO_FOLD, JR_TAKES_LISTING, "show cold code too"},
    {"color-by", "kind|category", COLOR_BY, JR_TAKES_COLOR_BY, "in a flame graph [kind]"},
    {"categories", "FILE", CATEGORIES, JR_TAKES_CATEGORIES, "more rules for the categories"},
    {"emitter-depth", "N", EMITTER_DEPTH, JR_TAKES_EMITTERS, "show N frames of an emitter [3]"},
    {"emitter-skip", "GLOB", EMITTER_SKIP, JR_TAKES_EMITTERS, "leave these out of emitters"},
    {"function", "GLOB", 'F', SELECTS, "only these functions and what they call"},
    {"not-function", "GLOB", 'N', SELECTS, "leave out these and what they call"},
    {"depth", "N", 'D', JR_TAKES_FILTERS, "only the first N levels"},
    {"min-duration", "TIME", 't', JR_TAKES_FILTERS, "leave out shorter calls, such as 50us"},
    {"time-range", "FROM~TO", 'r', JR_TAKES_FILTERS, "only this part; either end may be left out"},
    {"tid", "LIST", TID, SELECTS, "only these threads, by number or name"},
    {"jit-only", NULL, JIT_ONLY, SELECTS, "only generated code and logical frames"},
    {"output", "FILE", 'o', 0, "write to this file"},
    {"wide", NULL, WIDE, 0, "show whole names and figures, however wide"},
    {"color", "auto|always|never", COLOR, 0, "when to use colours [auto]"},
    {"no-pager", NULL, NO_PAGER, 0, "never start a pager"},
    {"help", NULL, 'h', 0, "show this text"},
};

static bool takes(const JrCommand *command, const Option *option)
{
    return command->run && (!option->group || (option->group & command->takes));
}

void jr_print_help(const JrCommand *command)
{
    printf("Usage: jitreg %s %s\n\n%s.\n\n%s", command->name, command->arguments, command->summary,
           command->details);
    if (command->run)
        puts("\nOptions:");
    for (const Option *option = table; option < table + JR_COUNT(table); option++) {
        if (!takes(command, option))
            continue;
        int width = option->code <= UCHAR_MAX ? printf("  -%c, ", option->code) : printf("      ");
        width += printf("--%s", option->name);
        if (option->value)
            width += printf("=%s", option->value);
        if (width > 28)
            width = printf("\n") - 1;
        /* Without stacks, a filter does not reach "what they call". */
        const char *end = option->group & command->takes & JR_TAKES_SELECTION
                              ? strstr(option->help, " and ")
                              : NULL;
        printf("%*s%.*s\n", 29 - width, "", end ? (int)(end - option->help) : INT_MAX,
               option->help);
    }
}

unsigned jr_choose(const char *option, const char *value, const char *choices)
{
    if (!value)
        return 0;
    unsigned place = 0;
    for (const char *choice = choices; *choice; place++) {
        size_t size = strcspn(choice, "|");
        if (size == strlen(value) && strncmp(choice, value, size) == 0)
            return place;
        choice += size + (choice[size] == '|');
    }
    jr_misuse("--%s takes %s, not '%s'", option, choices, value);
}

static void add_word(JrWords *words, const char *word)
{
    JR_COVER(words->items, words->capacity, words->count);
    words->items[words->count++] = word;
}

static void parse_range(JrFilterOptions *filter, char *text)
{
    char *to = strchr(text, '~');
    if (!to || strcmp(text, "~") == 0)
        jr_misuse("--time-range takes FROM~TO, such as 10ms~20ms or 1s~, not '%s'", text);
    *to++ = '\0';
    filter->from = *text ? jr_parse_time("time-range", text) : (JrTypedTime){0};
    filter->to = *to ? jr_parse_time("time-range", to) : (JrTypedTime){0};
    if (*to && filter->from.value > filter->to.value)
        jr_misuse("--time-range ends at %s, before it starts at %s", to, text);
}

static void apply_filter(JrFilterOptions *filter, const Option *option, char *value)
{
    if (option->code == 'F' || option->code == 'N')
        add_word(option->code == 'F' ? &filter->functions : &filter->not_functions, value);
    else if (option->code == 'D')
        filter->depth = (uint32_t)jr_parse_count(option->name, value, 1, JR_DEPTH_MAX);
    else if (option->code == 't')
        filter->min_duration = jr_parse_time(option->name, value);
    else if (option->code == 'r')
        parse_range(filter, value);
    else if (option->code == JIT_ONLY)
        filter->jit_only = true;
    else
        while (value)
            add_word(&filter->threads, strsep(&value, ","));
}

static void apply(JrOptions *options, const Option *option, char *value)
{
    switch (option->code) {
    case FORMAT:
        options->format = value;
        break;
    case 's':
        options->sort = value;
        break;
    case GROUP:
        options->group = value;
        break;
    case 'n':
        options->limit = jr_parse_count(option->name, value, 1, UINT32_MAX);
        break;
    case FIRST:
        options->first = true;
        break;
    case CALLERS:
        options->callers = true;
        break;
    case AT:
        options->at = jr_parse_time(option->name, value);
        break;
    case FAIL_ABOVE:
        options->fail_above = value;
        break;
    case FAIL_FUNCTION_ABOVE:
        options->fail_function_above = value;
        break;
    case MIN_SHARE:
        options->min_share = value;
        break;
    case NOT_CATEGORY:
        while (value)
            add_word(&options->not_categories, strsep(&value, ","));
        break;
    case EXACT_NAMES:
        options->exact_names = true;
        break;
    case SOURCE_MAP:
        add_word(&options->source_maps, value);
        break;
    case CATEGORIES:
        add_word(&options->category_files, value);
        break;
    case COLOR_BY:
        options->color_by = value;
        break;
    case NO_FOLD:
        options->no_fold = true;
        break;
    case EMITTER_DEPTH:
        options->emitter_depth = (uint32_t)jr_parse_count(option->name, value, 1, UINT8_MAX + 1);
        break;
    case EMITTER_SKIP:
        add_word(&options->emitter_skips, value);
        break;
    case 'o':
        options->output = value;
        break;
    case COLOR:
        options->color = (JrColorChoice)jr_choose(option->name, value, "auto|always|never");
        break;
    case WIDE:
        options->wide = true;
        break;
    case NO_PAGER:
        options->no_pager = true;
        break;
    case 'h':
        jr_print_help(options->command);
        jr_output_check();
        exit(JR_STATUS_DONE);
    default:
        apply_filter(&options->filter, option, value);
    }
}

static const Option *find(int code)
{
    for (size_t i = 0; i < JR_COUNT(table); i++)
        if (table[i].code == code)
            return &table[i];
    return NULL;
}

static _Noreturn void refuse(const JrCommand *command, char *argument)
{
    const Option *known = find(optopt);
    if (known)
        jr_misuse("--%s %s value", known->name, known->value ? "needs a" : "takes no");
    if (optopt)
        jr_misuse("unknown option -%c; see `jitreg %s --help`", optopt, command->name);
    argument[strcspn(argument, "=")] = '\0';
    JrSpelling spelling = {.typed = argument + strspn(argument, "-")};
    for (size_t i = 0; i < JR_COUNT(table); i++)
        if (takes(command, &table[i]))
            jr_spelling_offer(&spelling, table[i].name);
    if (spelling.best)
        jr_misuse("unknown option %s; did you mean --%s?", argument, spelling.best);
    jr_misuse("unknown option %s; see `jitreg %s --help`", argument, command->name);
}

JrOptions jr_options_parse(const JrCommand *command, int count, char **arguments)
{
    struct option long_options[JR_COUNT(table) + 1] = {{0}};
    char letters[2 * JR_COUNT(table) + 2] = "-"; /* "-" keeps the arguments in their order */
    char *letter = letters + 1;
    for (size_t i = 0; i < JR_COUNT(table); i++) {
        long_options[i] = (struct option){table[i].name, !!table[i].value, NULL, table[i].code};
        if (table[i].code <= UCHAR_MAX) {
            *letter++ = (char)table[i].code;
            letter = stpcpy(letter, table[i].value ? ":" : "");
        }
    }
    JrOptions options = {.command = command, .limit = UINT64_MAX};
    opterr = 0;
    for (int code = 0; (code = getopt_long(count, arguments, letters, long_options, NULL)) >= 0;) {
        const Option *option = find(code);
        if (code == 1)
            add_word(&options.traces, optarg);
        else if (!option)
            refuse(command, arguments[optind - 1]);
        else if (!takes(command, option))
            jr_misuse("`jitreg %s` does not take --%s", command->name, option->name);
        else if (option->value && !*optarg)
            jr_misuse("--%s needs a value", option->name);
        else
            apply(&options, option, optarg);
    }
    while (optind < count)
        add_word(&options.traces, arguments[optind++]);
    return options;
}

void jr_options_free(JrOptions *options)
{
    free(options->traces.items);
    free(options->source_maps.items);
    free(options->category_files.items);
    free(options->emitter_skips.items);
    free(options->not_categories.items);
    free(options->filter.functions.items);
    free(options->filter.not_functions.items);
    free(options->filter.threads.items);
}
