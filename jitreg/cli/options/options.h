/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The reader's commands, and the one parser of their options. */
#ifndef JITREG_CLI_OPTIONS_OPTIONS_H
#define JITREG_CLI_OPTIONS_OPTIONS_H

#include "jitreg/cli/console/terminal.h"
#include "jitreg/cli/console/units.h"

typedef struct {
    const char **items;
    size_t count;
    size_t capacity;
} JrWords;

typedef struct {
    JrWords functions;
    JrWords not_functions;
    JrWords threads; /* each a number, or a glob for a name */
    uint32_t depth;  /* 0 for any */
    JrTypedTime min_duration;
    JrTypedTime from;
    JrTypedTime to;
    bool jit_only;
} JrFilterOptions;

typedef struct JrCommand JrCommand;

typedef struct {
    const JrCommand *command;
    JrWords traces;
    JrFilterOptions filter;
    const char *output;
    const char *format; /* these six are NULL when not given */
    const char *sort;
    const char *group;
    const char *fail_above;
    const char *fail_function_above;
    const char *min_share;
    JrWords source_maps;
    JrWords category_files;
    JrWords not_categories;
    const char *color_by;
    JrWords emitter_skips;
    uint32_t emitter_depth; /* 0 when not given */
    JrTypedTime at;
    uint64_t limit; /* UINT64_MAX for none */
    bool callers;
    bool first;
    bool no_fold;
    bool exact_names;
    bool no_pager;
    bool wide;
    JrColorChoice color;
} JrOptions;

/* Groups of options that a command takes, besides those of all. */
enum {
    JR_TAKES_FILTERS = 1 << 0,
    JR_TAKES_FORMAT = 1 << 1,
    JR_TAKES_SORT = 1 << 2,
    JR_TAKES_GROUP = 1 << 3,
    JR_TAKES_LIMIT = 1 << 4,
    JR_TAKES_CALLERS = 1 << 5,
    JR_TAKES_AT = 1 << 6,
    JR_TAKES_FAIL_ABOVE = 1 << 7,
    JR_TAKES_SELECTION = 1 << 8, /* those of the filters that need no stacks or times */
    JR_TAKES_LISTING = 1 << 9,
    JR_TAKES_FIRST = 1 << 10,
    JR_TAKES_CATEGORIES = 1 << 20,
    JR_TAKES_COLOR_BY = 1 << 21,
    JR_TAKES_EMITTERS = 1 << 11,
};

struct JrCommand {
    const char *name;
    const char *arguments;
    const char *summary;
    const char *details; /* for --help, with examples */
    unsigned takes;
    /* One of these is set. Each gives the exit status. */
    int (*run)(const JrOptions *options);
    int (*run_unparsed)(int count, char **arguments);
};

/* `arguments[0]` is the command's name. Ends the program on misuse, and after --help. */
JrOptions jr_options_parse(const JrCommand *command, int count, char **arguments);
void jr_options_free(JrOptions *options);

void jr_print_help(const JrCommand *command);

/* The place of `value` in a list such as "text|csv|json"; 0 for NULL. Anything else is misuse. */
unsigned jr_choose(const char *option, const char *value, const char *choices);

#endif
